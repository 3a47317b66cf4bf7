/**
 * Reads the collider files that the `graze` command writes. It has a wasm module of its own.
 *
 * @module graze2d/files
 */

import { Handle, Releaser, writeHandle } from "./bridge/handle.js";
import { Module } from "./bridge/module.js";
import type { Reader } from "./bridge/reader.js";
import { init as initCore, type InitOptions } from "./core.js";
import { readParts } from "./shapes/parts.js";
import { Shape } from "./shapes/shape.js";
import type { Vec2 } from "./types.js";
import * as glue from "./wasm/files.js";

const files = new Module<glue.InitOutput>("graze2d/files");
const releaser = new Releaser((handle) => files.call("release", writeHandle, handle));

/**
 * Loads the reader of files, and the library too. `options.wasm` is the reader's own file; to say where
 * the library's is, call its `init` first.
 */
export async function init(options?: InitOptions): Promise<void> {
  await Promise.all([
    initCore(),
    files.load(glue, new URL("./wasm/files_bg.wasm", import.meta.url), options?.wasm),
  ]);
}

/** One picture's collider. */
export interface Frame {
  name: string;
  /** In pixels about the pivot, with y down. */
  shape: Shape;
  /** The picture's size. */
  width: number;
  height: number;
  /** The shape's origin, in pixels from the picture's top left corner. */
  pivot: Vec2;
  /** In milliseconds. */
  duration: number | null;
  /** What the artist set in Tiled or by hand. */
  class: string | null;
  properties: Record<string, unknown>;
  /** Where the picture lies in its sheet, if that is known. */
  place: Place | null;
}

/** A frame's place in a sheet. */
export interface Place {
  /** The sheet's image, relative to the collider file. */
  image: string;
  /** The frame's number in that image, from 0. */
  index: number;
  /** The left, top, width and height of its pixels. */
  rect: [number, number, number, number];
  /** Where those pixels start in the untrimmed picture. */
  trim?: [number, number];
  /** The degrees by which the packer turned it clockwise. */
  rotation?: number;
  /** Its id, if the sheet is a tileset. */
  tile?: number;
}

/** A named run of frames. */
export interface Animation {
  name: string;
  /** Indices into {@link Colliders.frames}, in forward order whatever the direction. */
  frames: number[];
  direction: "forward" | "reverse" | "pingpong" | "pingpong_reverse";
  /** How many passes it plays, or `null` if it never ends. */
  repeat: number | null;
  /** The milliseconds of each step, or none if the frames' own apply. */
  durations: number[];
}

/** The JSON of the flat layer's `Files::contents`. */
interface Contents {
  frames: (Omit<Frame, "shape" | "width" | "height" | "pivot"> &
    Record<"size" | "pivot", [number, number]>)[];
  animations: Animation[];
}

/**
 * A collider file.
 *
 * ```js
 * const colliders = new Colliders(await (await fetch("ship.json")).arrayBuffer());
 * const ship = world.insert(colliders.frame("ship_0").shape);
 * ```
 */
export class Colliders {
  /** In the file's order. */
  readonly frames: readonly Frame[];
  readonly animations: readonly Animation[];
  readonly #handle: Handle;

  /**
   * @param file Its bytes, or its text.
   * @throws {@link graze2d!GrazeError} with the line and the cause, if the file is not sound.
   */
  constructor(file: Uint8Array | ArrayBuffer | string) {
    const reply = files.call("read", (out) =>
      typeof file === "string" ? out.text(file, "the file") : out.bytes(file, "a file that is no string"),
    );
    this.#handle = releaser.watch(this, new Handle(reply));
    const contents = files.call("contents", writeHandle, this.#handle);
    const shapes = contents.list(() => new Shape(readParts(contents)));
    const { frames, animations } = JSON.parse(contents.text()) as Contents;
    this.animations = animations;
    this.frames = frames.map(({ size: [width, height], pivot: [x, y], ...rest }, index) => {
      return { ...rest, shape: shapes[index] as Shape, width, height, pivot: { x, y } };
    });
  }

  /** The frame of a name. If there is none, the error lists some to choose from. */
  frame(name: string): Frame {
    return this.#frame(
      files.call("frame", (out) => this.#handle.write(out).text(name, "the frame's name")),
    ) as Frame;
  }

  /**
   * The frame that an animation shows this many milliseconds after it starts; `null` if it has no
   * frames. One that has ended stays on its last frame.
   */
  frameAt(animation: string, milliseconds: number): Frame | null {
    return this.#frame(
      files.call("frame_at", (out) =>
        this.#handle.write(out).text(animation, "the animation's name").double(milliseconds, "the time"),
      ),
    );
  }

  #frame(reply: Reader): Frame | null {
    return reply.flag() ? (this.frames[reply.word()] as Frame) : null;
  }
}
