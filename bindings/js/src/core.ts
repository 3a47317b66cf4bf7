// The module that holds the shapes and the worlds, and the names of its parts.

import { Module, type WasmSource } from "./bridge/module.js";
import { NONE } from "./bridge/reader.js";
import * as glue from "./wasm/core.js";

export const core = new Module<glue.InitOutput>("graze2d");

/** Options for {@link init}. */
export interface InitOptions {
  /** The wasm file, for a bundler or a server that does not keep it beside the package's scripts. */
  wasm?: WasmSource;
}

/** Loads the library. Await it before any other call. It may be called again, and loads only once. */
export function init(options?: InitOptions): Promise<void> {
  return core.load(glue, new URL("./wasm/core_bg.wasm", import.meta.url), options?.wasm);
}

/** Whether the last query with a test had to guess. Its reply can still be read. */
export const hasQuestions = (): boolean => glue.has_questions();

/** More names than this are forgotten, since a game may make up new ones for ever. */
const NAMES_KEPT = 4096;

let names: (string | undefined)[] = [];

/** The name that a reply has this number for. */
export function nameOf(number: number): string | null {
  if (number === NONE) return null;
  if (names[number] === undefined) {
    names[number] = glue.part_name(number);
    core.refresh();
  }
  return names[number] ?? null;
}

/** Call it where new names are made, and no reply is being read. */
export function limitNames(): void {
  if (names.length <= NAMES_KEPT) return;
  core.call("forget_names", () => undefined);
  names = [];
}
