/**
 * Fits shapes to the pixels of sprites, when a game loads. It has a wasm module of its own.
 *
 * @module graze2d/fit
 */

import { checkKeys, DEFAULTS, keys, mistyped } from "./bridge/checks.js";
import { Module } from "./bridge/module.js";
import type { Writer } from "./bridge/writer.js";
import { init as initCore, type InitOptions } from "./core.js";
import { checkPixels, checkRect } from "./pixels.js";
import { readParts } from "./shapes/parts.js";
import { Shape } from "./shapes/shape.js";
import type { PixelRect, Pixels, Point, Vec2 } from "./types.js";
import * as glue from "./wasm/fit.js";

const fitter = new Module<glue.InitOutput>("graze2d/fit");

/**
 * Loads the fitter, and the library too. `options.wasm` is the fitter's own file; to say where
 * the library's is, call its `init` first.
 */
export async function init(options?: InitOptions): Promise<void> {
  await Promise.all([
    initCore(),
    fitter.load(glue, new URL("./wasm/fit_bg.wasm", import.meta.url), options?.wasm),
  ]);
}

/** What to fit. Give at most one of the first six; the default is a `match` of 0.95. */
export interface FitOptions {
  /** The polygons with the fewest vertices that reach this match, and lose nothing that a player would aim at. */
  match?: number;
  /** The best polygons with at most this many vertices. */
  vertices?: number;
  /** The best compound of at most this many circles, which is the fastest to test. */
  circles?: number;
  /** The best compound of at most this many capsules. */
  capsules?: number;
  /** The outline of the solid pixels themselves. */
  exact?: boolean;
  /** Their convex hull. */
  hull?: boolean;
  /** Whether the shape must cover every solid pixel, or stay inside them as a forgiving hitbox. */
  bound?: "free" | "cover" | "inside";
  /** Whether a symmetric sprite gets a symmetric shape; by default it does. */
  symmetry?: "auto" | "off";
  /** A colour to treat as clear, such as `0xff00ff`, or `"auto"` for the commonest on the border. */
  background?: number | "auto";
  /** The lowest alpha that is solid; by default half of the frame's highest. */
  alpha?: number;
  /** The shape's origin, in pixels from the frame's top left corner; by default its middle. */
  pivot?: Point;
}

/** How a sprite sheet is cut, in Phaser's words. */
export interface SheetOptions extends FitOptions {
  frameWidth: number;
  /** By default the width. */
  frameHeight?: number;
  /** The pixels before the first row and column. */
  margin?: number;
  /** The pixels between frames. */
  spacing?: number;
}

export interface Fit {
  /** In pixels about the pivot, with y down. It has no parts if no pixel is solid. */
  shape: Shape;
  pivot: Vec2;
  /** The area that the shape and the solid pixels share, over the area that either has. */
  match: number;
}

/** In the order of the bridge's `Mode`. */
const MODES = ["match", "vertices", "circles", "capsules", "exact", "hull"] as const;
const SETTINGS = [...MODES, "bound", "symmetry", "background", "alpha", "pivot"];
const FIT_KEYS = keys("a fit's options", [...SETTINGS, "rect"]);
const SHEET_KEYS = keys("a sheet's options", [...SETTINGS, "frameWidth", "frameHeight", "margin", "spacing"]);

/**
 * Fits a shape to an image.
 *
 * ```js
 * const { shape } = fit(context.getImageData(0, 0, 32, 32), { circles: 3 });
 * ```
 *
 * @param options With `rect`, only that part of the image is the frame, as in an atlas.
 */
export function fit(image: Pixels, options: FitOptions & { rect?: PixelRect } = DEFAULTS): Fit {
  checkKeys(options, FIT_KEYS);
  checkPixels(image, [4]);
  const { rect = { x: 0, y: 0, width: image.width, height: image.height } } = options;
  checkRect(rect, image);
  return fitFrame(image, rect, options);
}

/** Fits a shape to each whole frame of a sprite sheet, by rows. */
export function fitSheet(image: Pixels, options: SheetOptions): Fit[] {
  checkKeys(options, SHEET_KEYS);
  checkPixels(image, [4]);
  const { frameWidth: width, frameHeight: height = width, margin = 0, spacing = 0 } = options;
  if (!(width > 0 && height > 0 && Number.isInteger(spacing) && spacing >= 0)) {
    throw new RangeError(
      "frameWidth and frameHeight must be above 0, and the spacing a whole number from 0 up",
    );
  }
  checkRect({ x: margin, y: margin, width, height }, image);
  const fits: Fit[] = [];
  for (let y = margin; y + height <= image.height; y += height + spacing) {
    for (let x = margin; x + width <= image.width; x += width + spacing)
      fits.push(fitFrame(image, { x, y, width, height }, options));
  }
  return fits;
}

function fitFrame(image: Pixels, { x, y, width, height }: PixelRect, options: FitOptions): Fit {
  const reply = fitter.call("fit", (out) => {
    const { data, width: stride } = image;
    const rgba = out
      .word(width)
      .word(height)
      .room(4 * width * height);
    for (let row = 0; row < height; row++) {
      const start = 4 * ((y + row) * stride + x);
      rgba.set(data.subarray(start, start + 4 * width), 4 * width * row);
    }
    writeSettings(out, options);
  });
  return { shape: new Shape(readParts(reply)), pivot: reply.vector(), match: reply.float() };
}

function writeSettings(out: Writer, options: FitOptions): void {
  const [mode, other] = MODES.filter((mode) => options[mode] !== undefined && options[mode] !== false);
  if (other) throw new TypeError(`a fit cannot have both ${String(mode)} and ${other}`);
  if (out.has(mode)) {
    out.word(MODES.indexOf(mode));
    if (mode === "match") out.float(options[mode] as number, mode);
    else if (mode !== "exact" && mode !== "hull") out.integer(options[mode] as number, mode);
  }
  out.choice(options.bound ?? "free", ["free", "cover", "inside"], "the bound");
  out.choice(options.symmetry ?? "auto", ["auto", "off"], "the symmetry");
  const { background, alpha } = options;
  if (background === undefined || background === "auto") out.word(background ? 1 : 0);
  else if (typeof background === "number" && (background & 0xffffff) === background)
    out.word(2).word(background);
  else throw mistyped("the background", '"auto" or a colour such as 0xff00ff', background);
  if (out.has(alpha)) out.integer(alpha, "the alpha");
  out.optionalPoint(options.pivot, "the pivot");
}
