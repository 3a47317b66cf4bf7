// What the queries of a world give.

import type { Vec2 } from "../types.js";
import type { Body } from "../world/body.js";

/** A part of a shape. */
export interface PartRef {
  /** Its index in the shape. */
  part: number;
  /** Its name, if it has one. */
  name: string | null;
}

/** A part of each of two shapes. */
export interface Overlap {
  partA: number;
  nameA: string | null;
  partB: number;
  nameB: string | null;
}

/** Where and when something first touches. */
export interface Impact {
  /** The time, from 0 to 1. */
  t: number;
  /** In the world. */
  point: Vec2;
  /** The unit normal out of what was hit; `null` if they started in contact. */
  normal: Vec2 | null;
}

/** How a shape comes out of another. */
export interface Push {
  /** The shortest move that ends penetration (the MTV); zero when they only touch. */
  push: Vec2;
  /** The length of the push. */
  depth: number;
  /** The unit vector along the push; for a touch, the normal of the other shape. */
  normal: Vec2;
  /** The point of the other shape that it touches after the push. */
  point: Vec2;
  /** False if a shorter push may exist, which needs a shape of more than 64 edges. */
  shortest: boolean;
}

/** A part of a body that a query found. */
export interface BodyOverlap<out T = unknown> extends PartRef {
  body: Body<T>;
  /** The cell, if the body is a tile map. */
  cell: Vec2 | null;
  /** In a wrapped world, it leads from the body to the image of it that was met. */
  offset: Vec2;
  /** Whether the body or the part is a sensor. */
  sensor: boolean;
}

/** What a ray, a moving shape or a bullet struck. */
export interface Hit<out T = unknown> extends BodyOverlap<T>, Impact {
  /** The part of the moving shape; 0 for a ray or a bullet. */
  ownPart: number;
}

export interface BulletHit<out T = unknown> extends Hit<T> {
  /** The bullet's index, idle slots counted. */
  bullet: number;
}

export interface RayHit<out T = unknown> extends Hit<T> {
  /** The ray's index. */
  ray: number;
}

export interface Near<out T = unknown> extends BodyOverlap<T> {
  /** It is 0 inside the body. */
  distance: number;
  /** The nearest point of the body. */
  point: Vec2;
}

/** The way out of one body. */
export interface BodyContact<out T = unknown> extends BodyOverlap<T>, Push {
  /** The part of the shape that is pushed. */
  ownPart: number;
}

/** Two bodies that overlap, and the lowest two parts that do. */
export interface Pair<out T = unknown> extends Overlap {
  /** The body that was asked about, or else the one in the lower slot. */
  a: Body<T>;
  b: Body<T>;
  /** The cell, if one body is a tile map. */
  cell: Vec2 | null;
}

/** Two parts that overlap. */
export interface PartPair<out T = unknown> extends Pair<T> {
  /** The layers of the part of `a`. */
  layersA: number;
  layersB: number;
  /** A point that both have. */
  point: Vec2;
}

/** Two bodies began or ended overlapping. Every begin gets exactly one end. */
export interface BodyEvent<out T = unknown> {
  /** The body in the lower slot. In an end either may have been removed; it still has its `data`. */
  a: Body<T>;
  b: Body<T>;
  phase: "begin" | "end";
  /** For a begin, the time of the first contact, from 0 to 1. */
  t: number;
  /** For a begin, where they first touched; `null` for an end. */
  point: Vec2 | null;
  /** For a begin that a motion led to, the unit normal out of `b`; otherwise `null`. */
  normal: Vec2 | null;
}

/** Two parts began or ended overlapping. */
export interface PartEvent<out T = unknown> extends Omit<BodyEvent<T>, "point">, PartPair<T> {}
