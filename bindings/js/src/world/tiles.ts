// Tile maps.

import { checkKeys, keys } from "../bridge/checks.js";
import { NONE } from "../bridge/reader.js";
import { coordinatesOf, type Writer } from "../bridge/writer.js";
import { core } from "../core.js";
import { Shape } from "../shapes/shape.js";
import type { Point, Vec2 } from "../types.js";
import { Body, writeBody } from "./body.js";

/** One of a map's shapes, mirrored about the middle of its cell. */
export interface Tile {
  /** The shape's index. */
  index: number;
  flipX?: boolean;
  flipY?: boolean;
  /** Whether x and y are swapped, before the flips. With them it gives the quarter turns. */
  transposed?: boolean;
}

/** What a cell holds: a tile, its shape's index alone, or for nothing `null` or -1. */
export type Cell = Tile | number | null;

/** A grid of tiles, for {@link World.insertTiles}. */
export interface TileMap {
  /** The cells across. */
  width: number;
  /** The cells down. */
  height: number;
  /** The side of a cell, or its width and height. */
  cellSize: number | Point;
  /** Each is relative to its cell's top left corner, and may reach beyond the cell. */
  shapes: readonly Shape[];
  /** Every cell, by rows. By default all are empty. */
  tiles?: ArrayLike<Cell>;
}

const MAP_KEYS = keys("a tile map", ["width", "height", "cellSize", "shapes", "tiles"]);
const FLIPS = ["flipX", "flipY", "transposed"] as const;
const TILE_KEYS = keys("a tile", ["index", ...FLIPS]);

function writeTile(out: Writer, tile: Cell): Writer {
  if (tile === null || tile === NONE) return out.word(NONE).word(0);
  if (typeof tile !== "object") return out.integer(tile, "a tile").word(0);
  checkKeys(tile, TILE_KEYS);
  return out
    .integer(tile.index, "a tile's index")
    .word(FLIPS.reduce((bits, flip, bit) => (tile[flip] ? bits | (1 << bit) : bits), 0));
}

export function writeTileMap(out: Writer, map: TileMap): Writer {
  checkKeys(map, MAP_KEYS);
  const { cellSize, shapes, tiles } = map;
  out.integer(map.width, "the width").integer(map.height, "the height");
  out.point(typeof cellSize === "number" ? [cellSize, cellSize] : cellSize, "cellSize");
  for (let index = 0, end = out.length(shapes, "the shapes"); index < end; index++)
    Shape.write(out, shapes[index] as Shape);
  if (out.has(tiles)) {
    for (let index = 0, end = out.length(tiles, "the tiles"); index < end; index++)
      writeTile(out, tiles[index] as Cell);
  }
  return out;
}

/** Writes the cell or the pixel that a point is in, or one outside any grid. */
export function writeAnyCell(out: Writer, point: Point, what: string): Writer {
  for (const value of coordinatesOf(point, what)) {
    out.integer(value < 0 || value >= 2 ** 32 ? 0xffffffff : Math.floor(value), `each number of ${what}`);
  }
  return out;
}

/** A body that is a grid: a tile map or a terrain. It can move, but not turn, scale or flip. */
export class GridBody<T = unknown> extends Body<T> {
  /** The cells or the pixels across. */
  get width(): number {
    return this.#grid().width;
  }

  /** The cells or the pixels down. */
  get height(): number {
    return this.#grid().height;
  }

  /** The width and the height of one. */
  get cellSize(): Vec2 {
    return this.#grid().cellSize;
  }

  #grid(): { width: number; height: number; cellSize: Vec2 } {
    const reply = core.call("grid", writeBody, this);
    return { width: reply.word(), height: reply.word(), cellSize: reply.vector() };
  }
}

/** A tile map in a world, from {@link World.insertTiles}. Every hit on it names its `cell`. */
export class TileMapBody<T = unknown> extends GridBody<T> {
  /** The tile in a cell; `null` if that is empty or outside the map. */
  getTile(cell: Point): Required<Tile> | null {
    const reply = core.call("tile", (out) => writeAnyCell(this.write(out), cell, "the cell"));
    if (!reply.flag()) return null;
    const [index, flips] = [reply.word(), reply.word()];
    return { index, flipX: (flips & 1) !== 0, flipY: (flips & 2) !== 0, transposed: (flips & 4) !== 0 };
  }

  /** Fills or empties a cell. */
  setTile(cell: Point, tile: Cell): void {
    const [x, y] = coordinatesOf(cell, "the cell");
    core.call("set_tile", (out) =>
      writeTile(this.write(out).integer(x, "the cell's x").integer(y, "the cell's y"), tile),
    );
  }
}
