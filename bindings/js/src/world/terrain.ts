// Destructible terrain.

import { checkKeys, keys } from "../bridge/checks.js";
import { Handle } from "../bridge/handle.js";
import type { Reader } from "../bridge/reader.js";
import type { Writer } from "../bridge/writer.js";
import { core } from "../core.js";
import { checkPixels, checkRect } from "../pixels.js";
import { ORIGIN, type Posed, writeMotion, writePosed } from "../shapes/poses.js";
import { Shape } from "../shapes/shape.js";
import type { Motion, PixelRect, Pixels, Point, Vec2 } from "../types.js";
import { GridBody, writeAnyCell } from "./tiles.js";

/**
 * Ground for {@link World.insertTerrain}. It is a picture, which is solid from an alpha of 128 up
 * and may have only that one byte a pixel; or a size in pixels, with any shape that is solid at first.
 */
export type Terrain = ({ image: Pixels } | { width: number; height: number; shape?: Shape }) & {
  /** The side of a pixel; by default 1. */
  cellSize?: number;
};

/** What an edit covers, in the world: a shape, a body, or the solid pixels of a picture with its corner `at` a point. */
export type Brush = Posed | { image: Pixels; at?: Point };

/** What an edit did. */
export interface TerrainEdit {
  /** The number of pixels that became solid or empty. */
  area: number;
  /** Holds every pixel whose alpha changed; `null` if none did. */
  redraw: PixelRect | null;
}

/** A piece that was cut loose, and taken out of the terrain. */
export interface Island {
  shape: Shape;
  /** The position at which the shape is where the piece was. */
  at: Vec2;
  /** In pixels. */
  area: number;
}

const PICTURE_KEYS = keys("a terrain from an image", ["image", "cellSize"]);
const SIZED_KEYS = keys("a terrain", ["width", "height", "shape", "image", "cellSize"]);
const MASK_KEYS = keys("a brush from an image", ["image", "at"]);

function writePicture(out: Writer, image: Pixels): Writer {
  const depth = checkPixels(image, [4, 1]);
  const { width, height, data } = image;
  const alpha = out
    .integer(width, "the width")
    .integer(height, "the height")
    .room(width * height);
  for (let pixel = 0; pixel < alpha.length; pixel++) alpha[pixel] = data[depth * pixel + depth - 1] as number;
  return out;
}

export function writeTerrain(out: Writer, terrain: Terrain): Writer {
  checkKeys(terrain, SIZED_KEYS);
  if ("image" in terrain) {
    checkKeys(terrain, PICTURE_KEYS);
    writePicture(out.word(2), terrain.image);
  } else {
    const { width, height, shape } = terrain;
    out
      .word(shape === undefined ? 0 : 1)
      .integer(width, "the width")
      .integer(height, "the height");
    if (shape !== undefined) Shape.write(out, shape);
  }
  return out.float(terrain.cellSize ?? 1, "cellSize");
}

function writeBrush(out: Writer, terrain: TerrainBody, brush: Brush, motion: Motion | undefined): void {
  terrain.write(out);
  if (brush instanceof Object && "image" in brush) {
    checkKeys(brush, MASK_KEYS);
    if (motion !== undefined) throw new TypeError("a brush from an image takes no motion");
    writePicture(out.word(1), brush.image).point(brush.at ?? ORIGIN, "the position");
  } else if (writePosed(out.word(0), brush).has(motion)) {
    writeMotion(out, motion);
  }
}

function readEdit(reply: Reader): TerrainEdit {
  const area = reply.word();
  return {
    area,
    redraw: reply.flag()
      ? { x: reply.word(), y: reply.word(), width: reply.word(), height: reply.word() }
      : null,
  };
}

/** Destructible ground with a smooth surface, from {@link World.insertTerrain}. */
export class TerrainBody<T = unknown> extends GridBody<T> {
  /** Empties all that a brush covers, or passes over in a motion. */
  carve(brush: Brush, motion?: Motion): TerrainEdit {
    return readEdit(core.call("carve", writeBrush, this, brush, motion));
  }

  /** Makes all that a brush covers solid. A character that this buries is freed by its next slide. */
  fill(brush: Brush, motion?: Motion): TerrainEdit {
    return readEdit(core.call("fill", writeBrush, this, brush, motion));
  }

  /** Carves, and takes out the pieces that this cut loose. A piece that reaches a border is held there. */
  cut(brush: Brush, motion?: Motion): TerrainEdit & { islands: Island[] } {
    const reply = core.call("cut", writeBrush, this, brush, motion);
    const island = (): Island => ({
      shape: new Shape(new Handle(reply)),
      at: reply.vector(),
      area: reply.word(),
    });
    return { ...readEdit(reply), islands: reply.list(island) };
  }

  /** Whether the middle of a pixel is solid. Outside the terrain none is. */
  isSolid(pixel: Point): boolean {
    return core.call("is_solid", (out) => writeAnyCell(this.write(out), pixel, "the pixel")).flag();
  }

  /** How much of each pixel is solid, from 0 to 255, by rows. Pass an edit's `redraw` to draw it. */
  readAlpha(rect: PixelRect = { x: 0, y: 0, width: this.width, height: this.height }): Uint8Array {
    checkRect(rect, this);
    const { x, y, width, height } = rect;
    return core.call("read_alpha", (out) => this.write(out).word(x).word(y).word(width).word(height)).bytes();
  }
}
