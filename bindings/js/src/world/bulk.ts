// The poses of many bodies, in and out of the game's own arrays.

import { checkKeys, keys, mistyped } from "../bridge/checks.js";
import type { Reader } from "../bridge/reader.js";
import { isList, type Writer } from "../bridge/writer.js";
import { core } from "../core.js";
import type { Numbers, Points } from "../types.js";
import type { Body } from "./body.js";
import type { Store } from "./store.js";

/** A pose for each body. The arrays may be longer than the list of bodies. */
export interface Poses {
  positions: Points;
  /** In radians. Without them, the bodies keep theirs. */
  angles?: Numbers;
}

/** Arrays with room for each body's pose. */
export interface PoseArrays {
  /** It gets x and y in turn. */
  positions?: Float32Array | Float64Array | number[];
  angles?: Float32Array | Float64Array | number[];
}

const POSES_KEYS = keys("the poses", ["positions", "angles"]);

export function writeBodies(out: Writer, store: Store, bodies: readonly Body[]): Writer {
  return store.writeBodies(store.handle.write(out), bodies);
}

export function writePoses(out: Writer, store: Store, bodies: readonly Body[], poses: Poses): void {
  checkKeys(poses, POSES_KEYS);
  const { positions, angles } = poses;
  writeBodies(out, store, bodies).points(positions, "the positions", bodies.length);
  if (out.has(angles)) out.floats(angles, "the angles", bodies.length);
}

export function copyPoses(store: Store, bodies: readonly Body[], out: PoseArrays): void {
  checkKeys(out, POSES_KEYS);
  const { positions, angles } = out;
  const reply = core.call("read_poses", writeBodies, store, bodies);
  checkRoom(positions, 2 * bodies.length, "the positions");
  checkRoom(angles, bodies.length, "the angles");
  copy(reply, 2, positions);
  copy(reply, 1, angles);
}

function checkRoom(array: PoseArrays["angles"], length: number, what: string): void {
  if (array === undefined) return;
  if (!isList(array)) throw mistyped(what, "an array", array);
  if (array.length < length)
    throw new RangeError(`${what} need room for ${length} numbers, and have ${array.length}`);
}

/** Copies the reply's next slice, whose items have `size` numbers each. */
function copy(reply: Reader, size: number, into: PoseArrays["angles"]): void {
  const length = size * reply.word();
  const address = reply.word();
  const { floats } = reply.source;
  if (into) for (let index = 0; index < length; index++) into[index] = floats[address + index] as number;
}
