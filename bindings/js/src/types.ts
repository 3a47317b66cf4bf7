// The plain values that go in and come out.

/** A point or a vector in a result. */
export interface Vec2 {
  x: number;
  y: number;
}

/** A point or a vector in an argument: `[x, y]`, or anything with an `x` and a `y`, such as a sprite. */
export type Point = Readonly<Vec2> | readonly number[];

/** An array or a typed array. A `Float32Array` is the fastest. */
export type Numbers = ArrayLike<number>;

/** An array of points, or their x and y in turn. */
export type Points = readonly Point[] | Numbers;

/** Where a shape is. It applies, in order: flip, scale, rotation, position. */
export interface Pose {
  /** Where the shape's origin is; by default at (0, 0). */
  at?: Point;
  /** In radians, like the `rotation` of a Phaser or PixiJS sprite. It turns +x towards +y. */
  angle?: number;
  /** It must be positive, and applies to radii too. */
  scale?: number;
  /** Whether the shape's x becomes -x. */
  flip?: boolean;
}

/** A move, or a move with a turn in radians. Both are uniform from t = 0 to 1. */
export type Motion = Point | { by?: Point; turn?: number };

/** An axis-aligned bounding box (AABB). */
export interface Rect {
  min: Vec2;
  max: Vec2;
}

/** A rectangle of whole pixels. */
export interface PixelRect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** An `ImageData`, or anything like one: red, green, blue and alpha for each pixel, by rows. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8ClampedArray | Uint8Array;
}
