// Writes a call's arguments into a module's memory, as `wasm/bridge/src/arguments.rs` reads them.

import type { Numbers, Point, Points } from "../types.js";
import { mistyped } from "./checks.js";

/** What a `Writer` needs of a module. */
export interface Memory {
  words: Uint32Array;
  floats: Float32Array;
  /** Makes room for this many words of arguments, and returns the address of the first. */
  reserve(words: number): number;
}

const encoder = new TextEncoder();

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** The number of points, which must be whole. */
export function countOf(points: Points, what: string): number {
  if (!isList(points)) throw mistyped(what, "an array of points, or of x and y in turn", points);
  if (isOfPoints(points)) return points.length;
  if (points.length % 2 !== 0)
    throw new RangeError(`${what} has ${points.length} numbers, so the last x has no y`);
  return points.length / 2;
}

function isOfPoints(points: Points): points is readonly Point[] {
  return Array.isArray(points) && typeof points[0] === "object";
}

/** Where `readPoint` leaves its result, since an object for it would be garbage. */
const lastPoint = new Float64Array(2);

function readPoint(point: Point, what: string): void {
  const isPair = isList(point);
  if (isPair ? point.length !== 2 : typeof point !== "object" || !point) {
    throw mistyped(what, "{x, y} or [x, y]", point);
  }
  const x = isPair ? point[0] : point.x;
  const y = isPair ? point[1] : point.y;
  if (typeof x !== "number") throw mistyped(`the x of ${what}`, "a number", x);
  if (typeof y !== "number") throw mistyped(`the y of ${what}`, "a number", y);
  lastPoint[0] = x;
  lastPoint[1] = y;
}

export function coordinatesOf(point: Point, what: string): [number, number] {
  readPoint(point, what);
  return [...lastPoint] as [number, number];
}

/**
 * Each method takes its values from the caller's objects before it touches the memory, since a
 * getter may make a call of its own, and that may move the memory.
 */
export class Writer {
  /** The number of words that the unfinished calls have written. */
  top = 0;
  #base = 0;
  #capacity = 0;
  readonly #memory: Memory;

  constructor(memory: Memory) {
    this.#memory = memory;
  }

  /** Returns the address of the next `count` words. */
  claim(count: number): number {
    const top = this.top + count;
    if (top > this.#capacity) {
      const capacity = Math.max(1024, Math.ceil(top * 1.25));
      this.#base = this.#memory.reserve(capacity);
      this.#capacity = capacity;
    }
    this.top = top;
    return this.#base + top - count;
  }

  /** A number that needs no check. */
  word(value: number): this {
    const at = this.claim(1);
    this.#memory.words[at] = value;
    return this;
  }

  integer(value: number, what: string): this {
    if (typeof value !== "number") throw mistyped(what, "a number", value);
    if (value >>> 0 !== value)
      throw new RangeError(`${what} must be a whole number from 0 to 4294967295, not ${value}`);
    return this.word(value);
  }

  /** A set of layers. JavaScript's bit operators give signed numbers, so those will do too. */
  bits(value: number, what: string): this {
    return typeof value === "number" && (value | 0) === value ? this.word(value) : this.integer(value, what);
  }

  flag(value: boolean, what: string): this {
    if (typeof value !== "boolean") throw mistyped(what, "true or false", value);
    return this.word(value ? 1 : 0);
  }

  float(value: number, what: string): this {
    if (typeof value !== "number") throw mistyped(what, "a number", value);
    const at = this.claim(1);
    this.#memory.floats[at] = value;
    return this;
  }

  double(value: number, what: string): this {
    if (typeof value !== "number") throw mistyped(what, "a number", value);
    const at = this.claim(2);
    new DataView(this.#memory.words.buffer).setFloat64(4 * at, value, true);
    return this;
  }

  point(point: Point, what: string): this {
    readPoint(point, what);
    const at = this.claim(2);
    this.#memory.floats[at] = lastPoint[0] as number;
    this.#memory.floats[at + 1] = lastPoint[1] as number;
    return this;
  }

  /** Writes whether an optional value is there. If so, the caller writes it. */
  has<V>(value: V | null | undefined): value is V {
    const isThere = value !== undefined && value !== null;
    this.word(isThere ? 1 : 0);
    return isThere;
  }

  optionalFloat(value: number | null | undefined, what: string): this {
    return this.has(value) ? this.float(value, what) : this;
  }

  optionalPoint(point: Point | null | undefined, what: string): this {
    return this.has(point) ? this.point(point, what) : this;
  }

  /** The length of a list, or `count` to take only its first items. Returns what it wrote. */
  length(list: ArrayLike<unknown>, what: string, count?: number): number {
    if (!isList(list)) throw mistyped(what, "an array", list);
    const length = Math.min(list.length, count ?? list.length);
    this.word(length);
    return length;
  }

  floats(values: Numbers, what: string, count?: number): this {
    return this.#numbers(values, this.length(values, what, count), what);
  }

  words(values: Uint32Array | Int32Array, what: string, count?: number): this {
    const length = this.length(values, what, count);
    const at = this.claim(length);
    const words = this.#memory.words;
    for (let index = 0; index < length; index++) words[at + index] = values[index] as number;
    return this;
  }

  points(points: Points, what: string, count?: number): this {
    const all = countOf(points, what);
    const length = Math.min(all, count ?? all);
    return this.word(length).coordinates(points, length, what);
  }

  /** The first points of a list, without their number. */
  coordinates(points: Points, count: number, what: string): this {
    if (!isOfPoints(points)) return this.#numbers(points, 2 * count, what);
    for (let index = 0; index < count; index++) this.point(points[index] as Point, what);
    return this;
  }

  #numbers(values: Numbers, count: number, what: string): this {
    if (Array.isArray(values)) {
      for (let index = 0; index < count; index++) this.float(values[index] as number, what);
      return this;
    }
    const at = this.claim(count);
    const floats = this.#memory.floats;
    if (count === values.length) floats.set(values, at);
    // A subarray would be garbage.
    else for (let index = 0; index < count; index++) floats[at + index] = values[index] as number;
    return this;
  }

  /** Writes a length, and returns room for that many bytes, to be filled at once. */
  room(length: number): Uint8Array {
    const at = this.word(length).claim(Math.ceil(length / 4));
    return new Uint8Array(this.#memory.words.buffer, 4 * at, length);
  }

  bytes(bytes: ArrayBuffer | ArrayBufferView, what: string): this {
    let view: Uint8Array;
    if (ArrayBuffer.isView(bytes)) view = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    else if (Object.prototype.toString.call(bytes) === "[object ArrayBuffer]") view = new Uint8Array(bytes);
    else throw mistyped(what, "a Uint8Array or an ArrayBuffer", bytes);
    this.room(view.length).set(view);
    return this;
  }

  text(text: string, what: string): this {
    if (typeof text !== "string") throw mistyped(what, "a string", text);
    return this.bytes(encoder.encode(text), what);
  }

  /** A string that stands for its place among `choices`. */
  choice<C extends string>(value: C, choices: readonly C[], what: string): this {
    const index = choices.indexOf(value);
    if (index < 0) throw mistyped(what, `one of "${choices.join('", "')}"`, value);
    return this.word(index);
  }
}
