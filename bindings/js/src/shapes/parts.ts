// The parts that shapes are made of, as plain objects.

import { checkKeys, DEFAULTS, keys, mistyped } from "../bridge/checks.js";
import type { Reader } from "../bridge/reader.js";
import { isList, type Writer } from "../bridge/writer.js";
import type { Point, Points, Vec2 } from "../types.js";

/** What a part of any kind may have. */
export interface PartOptions {
  /** Hits and events give it. A body's part is known by its name across changes of shape. */
  name?: string;
  /** The layers that it is on, as bits; by default all. Both the bodies' and the parts' must match. */
  layers?: number;
  /** The layers of the parts that it meets; by default all. */
  mask?: number;
  /** Whether it is only reported, and blocks no slide and stops no bullet. */
  sensor?: boolean;
  /** If given, it blocks a slide only on the surfaces that face along this direction. */
  oneWay?: Point;
  /** How far its surface carries a character in a step. */
  conveyor?: Point;
}

/** What a rectangle, a polygon or a polyline may have. */
export interface RoundedOptions extends PartOptions {
  /** Grows it by this much all round, which rounds its corners. */
  radius?: number;
}

/** What a polygon may have. */
export interface PolygonOptions<Ring = Points> extends RoundedOptions {
  holes?: readonly Ring[];
}

/** A part of a {@link Shape}. The functions of the same names make these objects. */
export type Part<P = Point, Ring = Points> =
  | ({ type: "circle"; center: P; radius: number } & PartOptions)
  | ({ type: "capsule"; a: P; b: P; radius: number } & PartOptions)
  | ({ type: "rect"; min: P; max: P } & RoundedOptions)
  | ({ type: "polygon"; outline: Ring } & PolygonOptions<Ring>)
  | ({ type: "polyline"; points: Ring } & RoundedOptions);

/** A part as a {@link Shape} gives it back: every point is a {@link Vec2}. */
export type ShapePart = Part<Vec2, Vec2[]>;

/** A circle. One of radius 0 is a point. */
export function circle(center: Point, radius: number, options?: PartOptions): Part {
  return { type: "circle", center, radius, ...checked(options) };
}

/** All within `radius` of the segment from `a` to `b`. */
export function capsule(a: Point, b: Point, radius: number, options?: PartOptions): Part {
  return { type: "capsule", a, b, radius, ...checked(options) };
}

/** A box between two corners, which turns with its pose. */
export function rect(min: Point, max: Point, options?: RoundedOptions): Part {
  return { type: "rect", min, max, ...checked(options) };
}

/** A polygon, convex or not, in either winding. */
export function polygon(outline: Points, options?: PolygonOptions): Part {
  return { type: "polygon", outline, ...checked(options) };
}

/** A line with no inside, such as a wall or a laser. */
export function polyline(points: Points, options?: RoundedOptions): Part {
  return { type: "polyline", points, ...checked(options) };
}

/** A spread would drop a number, as in `circle(center, x, y)`, without a word. */
function checked<O>(options: O | undefined): O {
  if (options === undefined) return DEFAULTS as O;
  if (typeof options !== "object") throw mistyped("a part's options", "an object", options);
  return options;
}

/** The keys of each kind's points, in the order of the flat layer's kinds. */
const GEOMETRY = {
  circle: ["center"],
  capsule: ["a", "b"],
  rect: ["min", "max"],
  polygon: ["outline", "holes"],
  polyline: ["points"],
};
const KINDS = Object.keys(GEOMETRY) as Part["type"][];
const COMMON = ["radius", "name", "layers", "mask", "sensor", "oneWay", "conveyor"];
const KEYS = KINDS.map((kind) => keys(`a ${kind}`, ["type", ...GEOMETRY[kind], ...COMMON]));

export function writeParts(out: Writer, parts: readonly Part[]): void {
  out.word(parts.length);
  for (const [index, part] of parts.entries()) {
    try {
      writePart(out, part);
    } catch (error) {
      if (error instanceof Error) error.message = `part ${index}: ${error.message}`;
      throw error;
    }
  }
}

function writePart(out: Writer, part: Part): void {
  if (typeof part !== "object" || !(part as unknown) || isList(part))
    throw mistyped("a part", "an object with a type", part);
  out.choice(part.type, KINDS, "the type");
  checkKeys(part, KEYS[KINDS.indexOf(part.type)] as (typeof KEYS)[0]);
  switch (part.type) {
    case "circle":
      out.word(1).word(1).point(part.center, "the center");
      break;
    case "capsule":
      out.word(1).word(2).point(part.a, "a").point(part.b, "b");
      break;
    case "rect":
      out.word(1).word(2).point(part.min, "min").point(part.max, "max");
      break;
    case "polyline":
      out.word(1).points(part.points, "the points");
      break;
    case "polygon": {
      const holes = part.holes ?? [];
      if (!Array.isArray(holes)) throw mistyped("the holes", "an array", holes);
      out.word(1 + holes.length).points(part.outline, "the outline");
      for (const hole of holes as Points[]) out.points(hole, "a hole");
    }
  }
  out.float(
    part.type === "circle" || part.type === "capsule" ? part.radius : (part.radius ?? 0),
    "the radius",
  );
  if (out.has(part.name)) out.text(part.name, "the name");
  out
    .bits(part.layers ?? -1, "the layers")
    .bits(part.mask ?? -1, "the mask")
    .flag(part.sensor ?? false, "sensor");
  out.optionalPoint(part.oneWay, "oneWay").point(part.conveyor ?? [0, 0], "conveyor");
}

export function readParts(reply: Reader): ShapePart[] {
  return reply.list(() => readPart(reply));
}

/** Leaves out what is at its default. */
function readPart(reply: Reader): ShapePart {
  const type = KINDS[reply.word()] as Part["type"];
  const [ring = [], ...holes] = reply.list(() => reply.list(() => reply.vector()));
  const isRing = type === "polygon" || type === "polyline";
  const values = isRing ? [ring, holes.length > 0 ? holes : undefined] : ring;
  const radius = reply.float();
  const allAsNothing = (bits: number): number | undefined => (bits === 0xffffffff ? undefined : bits);
  const entries = Object.entries({
    type,
    ...Object.fromEntries(GEOMETRY[type].map((key, index) => [key, values[index]])),
    radius: radius > 0 || type === "circle" || type === "capsule" ? radius : undefined,
    name: reply.flag() ? reply.text() : undefined,
    layers: allAsNothing(reply.word()),
    mask: allAsNothing(reply.word()),
    sensor: reply.flag() || undefined,
    oneWay: reply.flag() ? reply.vector() : undefined,
    conveyor: reply.direction() ?? undefined,
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as unknown as ShapePart;
}
