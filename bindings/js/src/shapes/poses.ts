// Writes poses, motions, and whatever may stand for a posed shape.

import { checkKeys, keys, mistyped } from "../bridge/checks.js";
import { isList, type Writer } from "../bridge/writer.js";
import type { Motion, Point, Pose } from "../types.js";
import type { Body } from "../world/body.js";
import { Member, type Store } from "../world/store.js";
import { type PosedShape, Shape } from "./shape.js";

/** What a query takes as a shape: a body where it is now, a shape at a pose, or a shape at the origin. */
export type Posed = Body | PosedShape | Shape;

export const ORIGIN: Point = [0, 0];
export const POSE = ["at", "angle", "scale", "flip"];
export const POSE_KEYS = keys("a pose", POSE);
const POSED_KEYS = keys("a posed shape", ["shape", ...POSE, "oneWay"]);
const MOTION_KEYS = keys("a motion", ["by", "turn"]);

export function writePose(out: Writer, pose: Pose): Writer {
  out.point(pose.at ?? ORIGIN, "the position").float(pose.angle ?? 0, "the angle");
  return out.float(pose.scale ?? 1, "the scale").flag(pose.flip ?? false, "flip");
}

/** @param store The world that a body must be in, if any. */
export function writePosed(out: Writer, posed: Posed, store?: Store): Writer {
  if (posed instanceof Member) return posed.write(out.word(1), store);
  if (posed instanceof Shape) posed = { shape: posed };
  if (typeof posed !== "object" || !(posed as unknown) || !("shape" in posed)) {
    throw mistyped("the shape", "a body, a Shape, or `shape.at(position)`", posed);
  }
  checkKeys(posed, POSED_KEYS);
  return writePose(Shape.write(out.word(0), posed.shape), posed).optionalPoint(posed.oneWay, "oneWay");
}

export function writeMotion(out: Writer, motion: Motion): Writer {
  if (typeof motion !== "object" || !(motion as unknown) || isList(motion) || "x" in motion) {
    // Other keys may be a vector class's own, but a turn would be lost.
    if (motion instanceof Object && "turn" in motion) checkKeys(motion, MOTION_KEYS);
    return out.point(motion as Point, "the move").word(0);
  }
  checkKeys(motion, MOTION_KEYS);
  const { by, turn } = motion;
  return out.point(by ?? ORIGIN, "the move").float(turn ?? 0, "the turn");
}
