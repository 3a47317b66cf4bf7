// Checks pictures and rectangles of them.

import { checkKeys, keys, mistyped } from "./bridge/checks.js";
import type { PixelRect, Pixels } from "./types.js";

const isSide = (side: number): boolean => Number.isInteger(side) && side >= 0;

/** Returns the bytes that each pixel has, which must be among `depths`. */
export function checkPixels(image: Pixels, depths: readonly number[]): number {
  const { width, height, data } = image ?? {};
  if (!ArrayBuffer.isView(data) || data.BYTES_PER_ELEMENT !== 1 || !isSide(width) || !isSide(height)) {
    throw mistyped("the image", "an ImageData, as from a canvas's `getImageData`", image);
  }
  const pixels = image.width * image.height;
  const depth = depths.find((bytes) => bytes * pixels === data.length);
  if (depth === undefined) {
    throw new RangeError(
      `an image of ${image.width}×${image.height} has ${depths.map((bytes) => bytes * pixels).join(" or ")} bytes, not ${data.length}`,
    );
  }
  return depth;
}

const RECT_KEYS = keys("a rectangle of pixels", ["x", "y", "width", "height"]);

export function checkRect(rect: PixelRect, image: { width: number; height: number }): void {
  checkKeys(rect, RECT_KEYS);
  const { x, y, width, height } = rect;
  if (![x, y, width, height].every(isSide) || x + width > image.width || y + height > image.height) {
    throw new RangeError(
      `the ${width}×${height} pixels at (${x}, ${y}) must be whole, and lie within ${image.width}×${image.height}`,
    );
  }
}
