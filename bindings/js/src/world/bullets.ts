// Bullets, which stay in the game's own arrays.

import { checkKeys, keys, mistyped } from "../bridge/checks.js";
import { countOf, isList, type Writer } from "../bridge/writer.js";
import type { Numbers, Points } from "../types.js";
import type { Body } from "./body.js";
import { type Filter, FILTER, query } from "./filter.js";
import type { Store } from "./store.js";

/** Where bullets are, and where they go. */
export interface BulletPaths {
  /** Where each starts the frame. */
  positions: Points;
  /** How far each moves in the frame. Without them the bullets are still, but the bodies' motions count. */
  moves?: Points;
  /** How many to take from the start of the arrays; by default all. */
  count?: number;
}

/** Bullets that are all alike. */
export interface Bullets<T = unknown> extends BulletPaths, Filter<T> {
  /** By default 0. */
  radius?: number;
  /** Whether they go on through solid parts, with one hit for each part. */
  piercing?: boolean;
}

/** Bullets that differ. Each property is one value for all, or an array with one for each. */
export interface BulletPool extends BulletPaths {
  /** By default 0. */
  radius?: number | Numbers;
  /** A bullet hits only bodies on one of these layers. */
  mask?: number | Numbers;
  /** A bullet hits only parts on one of these layers. */
  partMask?: number | Numbers;
  /** Whether a bullet goes on through solid parts, with one hit for each part. */
  piercing?: boolean | ArrayLike<boolean | number>;
  /** False or 0 in an idle slot. */
  active?: boolean | ArrayLike<boolean | number>;
  /** The body that a bullet passes through, such as its shooter, which may have been removed. */
  ignore?: Body | readonly (Body | null | undefined)[] | null;
}

const PATHS = ["positions", "moves", "count"];
const POOL_KEYS = keys("a pool of bullets", [
  ...PATHS,
  "radius",
  "mask",
  "partMask",
  "piercing",
  "active",
  "ignore",
]);

/** Writes the positions, and any moves. */
function writePaths(out: Writer, { positions, moves, count }: BulletPaths): void {
  const most = countOf(positions, "the positions");
  if (count !== undefined && !(count >>> 0 === count && count <= most)) {
    throw new RangeError(
      `the count must be a whole number from 0 to ${most}, the number of positions, not ${count}`,
    );
  }
  out.points(positions, "the positions", count);
  if (out.has(moves)) out.points(moves, "the moves", count);
}

export const BULLETS = query(
  "cast_bullets",
  (out, bullets: Bullets) => {
    writePaths(out, bullets);
    out.float(bullets.radius ?? 0, "the radius").flag(bullets.piercing ?? false, "piercing");
  },
  keys("the bullets", [...PATHS, "radius", "piercing", ...FILTER]),
);

/** Writes whether a property is an array, as the flat layer's `Each` starts. */
function isOwn(out: Writer, value: unknown): value is ArrayLike<unknown> {
  const isArray = isList(value);
  out.word(isArray ? 1 : 0);
  return isArray;
}

function writeMasks(out: Writer, masks: number | Numbers, what: string, count: number | undefined): void {
  if (!isOwn(out, masks)) return void out.bits(masks, what);
  if (masks instanceof Uint32Array || masks instanceof Int32Array) return void out.words(masks, what, count);
  for (let index = 0, end = out.length(masks, what, count); index < end; index++)
    out.bits(masks[index] as number, what);
}

function writeFlags(
  out: Writer,
  flags: boolean | ArrayLike<unknown>,
  what: string,
  count: number | undefined,
): void {
  if (!isOwn(out, flags)) return void out.flag(flags, what);
  for (let index = 0, end = out.length(flags, what, count); index < end; index++) {
    const flag = flags[index];
    if (typeof flag !== "number" && typeof flag !== "boolean")
      throw mistyped(`each of ${what}`, "a boolean or a number", flag);
    out.word(flag ? 1 : 0);
  }
}

export function writePool(out: Writer, store: Store, pool: BulletPool): void {
  checkKeys(pool, POOL_KEYS);
  const { count, radius = 0, ignore } = pool;
  writePaths(store.handle.write(out), pool);
  // One move of zero for all.
  if (!pool.moves) out.word(0).word(0);
  if (isOwn(out, radius)) out.floats(radius, "the radius", count);
  else out.float(radius, "the radius");
  writeMasks(out, pool.mask ?? -1, "the mask", count);
  writeMasks(out, pool.partMask ?? -1, "partMask", count);
  writeFlags(out, pool.piercing ?? false, "piercing", count);
  writeFlags(out, pool.active ?? true, "active", count);
  if (!isOwn(out, ignore)) return void store.writeIgnored(out, ignore);
  for (let index = 0, end = out.length(ignore, "ignore", count); index < end; index++)
    store.writeIgnored(out, ignore[index]);
}
