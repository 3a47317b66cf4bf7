// Questions about one or two shapes, which need no world. Layers of bodies do not count here.

import { checkKeys } from "../bridge/checks.js";
import type { Writer } from "../bridge/writer.js";
import { core } from "../core.js";
import * as records from "../results/records.js";
import { Records } from "../results/records.js";
import type { Impact, Overlap, PartRef, Push } from "../results/types.js";
import type { Motion, Point, Points, Pose, Rect, Vec2 } from "../types.js";
import { ORIGIN, POSE_KEYS, type Posed, writeMotion, writePose, writePosed } from "./poses.js";

/** The gap between two shapes. */
export interface Distance extends Overlap {
  /** It is 0 when they overlap. */
  distance: number;
  /** The nearest point of the first shape. */
  pointA: Vec2;
  pointB: Vec2;
}

/** How the first of two shapes comes out of the second. */
export interface Contact extends Overlap, Push {}

/** The first contact of two moving shapes. The normal points out of the second. */
export interface ShapeHit extends Overlap, Impact {}

/** The first contact of a ray with a shape. */
export interface PartHit extends PartRef, Impact {}

function both<A, B>(first: records.Fill<A>, second: records.Fill<B>): records.Fill<A & B> {
  return (record, into) => {
    first(record, into);
    second(record, into);
  };
}

const shapeHit = both(records.overlap, records.impact);
const writeTwo = (out: Writer, a: Posed, b: Posed): Writer => writePosed(writePosed(out, a), b);

/** The lowest parts of two shapes that share a point. Touching counts, and so does containment. */
export function overlap(a: Posed, b: Posed): Overlap | null {
  return new Records(core.call("overlap", writeTwo, a, b)).optional(records.overlap);
}

/** Every pair of parts that share a point. */
export function overlappingParts(a: Posed, b: Posed): Overlap[] {
  return new Records(core.call("overlapping_parts", writeTwo, a, b)).all(records.overlap);
}

/** The lowest part that a point is in or on. */
export function contains(shape: Posed, point: Point): PartRef | null {
  return new Records(
    core.call("contains", (out) => writePosed(out, shape).point(point, "the point")),
  ).optional(records.partRef);
}

/** The gap between two shapes and their nearest points; `null` if no two of their parts can meet. */
export function distance(a: Posed, b: Posed): Distance | null {
  return new Records(core.call("distance", writeTwo, a, b)).optional<Distance>((record, into) => {
    records.overlap(record, into);
    into.distance = record.float();
    into.pointA = record.vector();
    into.pointB = record.vector();
  });
}

/** The shortest move of `a` that takes it out of `b`, concave or not; `null` if they are apart. */
export function contact(a: Posed, b: Posed): Contact | null {
  return new Records(core.call("contact", writeTwo, a, b)).optional(both(records.overlap, records.push));
}

/** Where the segment between two points first touches a shape. */
export function ray(shape: Posed, from: Point, to: Point): PartHit | null {
  const reply = core.call("shape_ray", (out) =>
    writePosed(out, shape).point(from, "the ray's start").point(to, "the ray's end"),
  );
  return new Records(reply).optional(both(records.partRef, records.impact));
}

/** The first time at which two moving shapes overlap. No speed or turn tunnels. */
export function sweep(a: Posed, motionA: Motion, b: Posed, motionB: Motion = ORIGIN): ShapeHit | null {
  const write = (out: Writer): Writer =>
    writeMotion(writePosed(writeMotion(writePosed(out, a), motionA), b), motionB);
  return new Records(core.call("shape_sweep", write)).optional(shapeHit);
}

/** The first time after which they would penetrate. Sliding along each other or parting does not count. */
export function blockingSweep(a: Posed, moveA: Point, b: Posed, moveB: Point = ORIGIN): ShapeHit | null {
  const write = (out: Writer): Writer =>
    writePosed(writePosed(out, a).point(moveA, "the move"), b).point(moveB, "the move");
  return new Records(core.call("shape_blocking_sweep", write)).optional(shapeHit);
}

/** The AABB of a shape or of any body; `null` for a shape with no parts. */
export function bounds(shape: Posed): Rect | null {
  const reply = core.call("bounds", writePosed, shape);
  return reply.flag() ? { min: reply.vector(), max: reply.vector() } : null;
}

/** The smallest circle around a shape; `null` if it has no parts. */
export function enclosingCircle(shape: Posed): { center: Vec2; radius: number } | null {
  const reply = core.call("enclosing_circle", writePosed, shape);
  return reply.flag() ? { center: reply.vector(), radius: reply.float() } : null;
}

/** Where a point of a shape lies in the world, such as a gun's muzzle with `body.pose`. */
export function toWorld(pose: Pose, point: Point): Vec2 {
  checkKeys(pose, POSE_KEYS);
  return core.call("to_world", (out) => writePose(out, pose).point(point, "the point")).vector();
}

/** How often a ring, which may cross itself, goes round a point; `null` if the point is on it. */
export function windingNumber(ring: Points, point: Point): number | null {
  const reply = core.call("winding_number", (out) => out.points(ring, "the ring").point(point, "the point"));
  return reply.flag() ? reply.signed() : null;
}

/** The sine and cosine, with the same bits on every machine, which `Math.sin` does not promise. */
export function sinCos(angle: number): { sin: number; cos: number } {
  const reply = core.call("sin_cos", (out) => out.float(angle, "the angle"));
  return { sin: reply.float(), cos: reply.float() };
}

/** As `Math.atan2`, with the same bits on every machine. */
export function atan2(y: number, x: number): number {
  return core.call("atan2", (out) => out.float(y, "y").float(x, "x")).float();
}
