// Move and slide, and crowds.

import { checkKeys, keys } from "../bridge/checks.js";
import type { Writer } from "../bridge/writer.js";
import { hit, Records } from "../results/records.js";
import type { Hit } from "../results/types.js";
import { type Posed, writePosed } from "../shapes/poses.js";
import type { Numbers, Point, Points, Vec2 } from "../types.js";
import type { Body } from "./body.js";
import { writeBodies } from "./bulk.js";
import { ask, type Filter, FILTER, query } from "./filter.js";
import type { Store } from "./store.js";

/** How to slide. With none of these, every surface takes away the part of the move that goes into it. */
export interface SlideOptions<T = unknown> extends Filter<T> {
  /** Which way is up, so that surfaces are floors, walls and ceilings. On a canvas it is `[0, -1]`. */
  up?: Point;
  /** The steepest floor, in radians; by default 0.8, just over 45°. */
  maxSlope?: number;
  /** Keeps it on a floor that drops by up to this much, down slopes and stairs. */
  snap?: number;
  /** Lets it step up ledges of up to this height. */
  step?: number;
  /** Shifts it by up to this far, past a corner that it only clips. */
  cornerCorrection?: number;
  /** Leaves it stuck rather than move it farther than this to free it. */
  maxRecovery?: number;
  /** Makes it a ball that rebounds with this share, from 0 to 1, of its speed into each surface. */
  bouncing?: number;
  /** Whether it passes through all that is one-way. One frame is enough to drop through a floor. */
  dropThrough?: boolean;
}

/** Where a slide ended, and what it met. */
export interface Slid<T = unknown> {
  position: Vec2;
  /** Its own move as the surfaces turned it. Add gravity to it for the next frame. */
  nextMove: Vec2;
  /** The move in a step of the floor under it, conveyor included; zero in the air. */
  floorVelocity: Vec2;
  /** Whether it is in a solid and could not be freed. */
  stuck: boolean;
  /** Whether two solids, of which one moved, left it no room. */
  crushed: boolean;
  /** With `up`, the floor that it stands on at the end. */
  floor: Hit<T> | null;
  /** With `up`, the last wall that it met and did not step up. */
  wall: Hit<T> | null;
  /** With `up`, the last ceiling that it met. */
  ceiling: Hit<T> | null;
  /** The solid surfaces that it met, in order. */
  touched: Hit<T>[];
  /** The sensor parts that its path crossed, in order. */
  sensors: Hit<T>[];
  /** The corners of its path. */
  path: Vec2[];
}

const LENGTHS = ["maxSlope", "snap", "step", "cornerCorrection", "maxRecovery", "bouncing"] as const;

const SLIDE = query(
  "slide",
  (out, mover: Posed, [by, options]: [Point, SlideOptions], store) => {
    writePosed(out, mover, store).point(by, "the move").optionalPoint(options.up, "up");
    for (const key of LENGTHS) out.optionalFloat(options[key], key);
    out.flag(options.dropThrough ?? false, "dropThrough");
  },
  keys("a slide's options", ["up", ...LENGTHS, "dropThrough", ...FILTER]),
);

/** Works out a slide, and changes nothing. */
export function slide<T>(store: Store, mover: Posed, by: Point, options: SlideOptions<T>): Slid<T> {
  const reply = new Records(ask(store, SLIDE, options, mover, [by, options as SlideOptions]), store);
  return {
    position: reply.vector(),
    nextMove: reply.vector(),
    floorVelocity: reply.vector(),
    stuck: reply.flag(),
    crushed: reply.flag(),
    floor: reply.optional<Hit<T>>(hit),
    wall: reply.optional<Hit<T>>(hit),
    ceiling: reply.optional<Hit<T>>(hit),
    touched: reply.all<Hit<T>>(hit),
    sensors: reply.all<Hit<T>>(hit),
    path: reply.slice(() => reply.vector()),
  };
}

/** How {@link World.separate} moves a crowd. The arrays may be longer than the crowd. */
export interface CrowdOptions {
  /** Each member's own move, which it makes before the pushes. It slides along walls. */
  moves?: Points;
  /** Each member's weight. Heavy members move less, and one of infinite weight never does. */
  weights?: Numbers;
  /** The share of each overlap that a call takes away, from 0 to 1; by default a half. */
  share?: number;
  /** Pushes only along this direction or against it. */
  along?: Point;
  /** Only parts on one of these layers count. */
  partMask?: number;
}

const CROWD_KEYS = keys("a crowd's options", ["moves", "weights", "share", "along", "partMask"]);

export function writeCrowd(out: Writer, store: Store, members: readonly Body[], options: CrowdOptions): void {
  checkKeys(options, CROWD_KEYS);
  const { moves, weights } = options;
  writeBodies(out, store, members);
  if (out.has(moves)) out.points(moves, "the moves", members.length);
  if (out.has(weights)) out.floats(weights, "the weights", members.length);
  out.optionalFloat(options.share, "the share").optionalPoint(options.along, "along");
  out.bits(options.partMask ?? -1, "partMask");
}
