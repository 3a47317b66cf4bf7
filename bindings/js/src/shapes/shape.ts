import { checkKeys, keys, mistyped } from "../bridge/checks.js";
import { Handle, Releaser, writeHandle } from "../bridge/handle.js";
import { coordinatesOf, type Writer } from "../bridge/writer.js";
import { core, limitNames } from "../core.js";
import type { Point, Pose } from "../types.js";
import { type Part, readParts, type ShapePart, writeParts } from "./parts.js";

/** A shape at a pose. */
export interface PosedShape extends Pose {
  shape: Shape;
  /** If given, it blocks only on the surfaces that face along this direction. */
  oneWay?: Point;
}

const releaser = new Releaser((handle) => core.call("release_shape", writeHandle, handle));
const AT_KEYS = keys("the options of a pose", ["angle", "scale", "flip", "oneWay"]);

/**
 * A list of parts, checked once. It never changes, and any number of bodies may share it.
 *
 * ```js
 * const ship = new Shape([circle([0, 0], 8, { name: "hull" }), rect([6, -1], [20, 1], { name: "gun" })]);
 * ```
 */
export class Shape {
  readonly #handle: Handle;

  /** @throws {@link GrazeError} if a part is not sound, such as a polygon that crosses itself. */
  constructor(parts: Part | readonly Part[]);
  /** @internal */
  constructor(handle: Handle);
  constructor(parts: Part | readonly Part[] | Handle) {
    if (!(parts instanceof Handle)) {
      limitNames();
      parts = new Handle(core.call("new_shape", writeParts, Array.isArray(parts) ? parts : [parts]));
    }
    this.#handle = releaser.watch(this, parts);
  }

  /** @internal */
  static write(out: Writer, shape: Shape): Writer {
    if (!(shape instanceof Shape)) throw mistyped("the shape", "a Shape, as from `new Shape(parts)`", shape);
    return shape.#handle.write(out);
  }

  /** A new copy of its parts, whose numbers are rounded to 32 bits. */
  get parts(): ShapePart[] {
    return readParts(core.call("parts", writeHandle, this.#handle));
  }

  /** How far it reaches from its origin. */
  get reach(): number {
    return core.call("reach", writeHandle, this.#handle).float();
  }

  /** The shape at a pose, for a query. */
  at(position: Point, options?: Omit<PosedShape, "shape" | "at">): PosedShape {
    const [x, y] = coordinatesOf(position, "the position");
    if (options !== undefined) checkKeys(options, AT_KEYS);
    return { shape: this, at: { x, y }, ...options };
  }

  /**
   * A new shape with another scale on each axis, which may be negative.
   * @param tolerance Round parts become polygons that are within this of the true curve.
   */
  stretched(scale: Point, tolerance = 0.1): Shape {
    const write = (out: Writer): Writer =>
      this.#handle.write(out).point(scale, "the scale").float(tolerance, "the tolerance");
    return new Shape(new Handle(core.call("stretched", write)));
  }

  /**
   * Frees it now, which the garbage collector otherwise does between frames. Bodies that have it
   * keep it. Only a loop that makes a great many shapes without ever yielding needs this.
   */
  dispose(): void {
    releaser.releaseNow(this.#handle);
  }

  /** Its parts, from which `new Shape` makes it again. */
  toJSON(): ShapePart[] {
    return this.parts;
  }
}
