// A wasm module: loading it, and calling its exports.

import { GrazeError } from "./checks.js";
import { Reader } from "./reader.js";
import { Writer } from "./writer.js";

/** A wasm file: its address, its bytes, or the module compiled from them. */
export type WasmSource = string | URL | Response | Promise<Response> | BufferSource | WebAssembly.Module;

interface Exports {
  readonly memory: WebAssembly.Memory;
}

/** What wasm-bindgen writes for a module. */
export interface Glue<E> {
  default(options: { module_or_path: WasmSource }): Promise<E>;
  reserve(words: number): number;
  last_error(): string;
}

/** Writes a call's arguments. The values are handed on, since a closure over them would be garbage. */
type Write<A, B, C, D, F, G> = (out: Writer, a: A, b: B, c: C, d: D, f: F, g: G) => unknown;

async function open(file: URL): Promise<WasmSource> {
  if (file.protocol !== "file:" || !("process" in globalThis)) {
    // Up to version 7, Vite's server moves a package's scripts and leaves its wasm behind.
    return file.href.replace("/node_modules/.vite/deps/wasm/", "/node_modules/graze2d/dist/wasm/");
  }
  // Node's `fetch` reads no files. The name is in a variable so that no bundler looks for it.
  const name = "node:fs/promises";
  const fs = (await import(/* @vite-ignore */ /* webpackIgnore: true */ name)) as {
    readFile(file: URL): Promise<BufferSource>;
  };
  return fs.readFile(file);
}

export class Module<E extends Exports> {
  words: Uint32Array = new Uint32Array();
  floats: Float32Array = new Float32Array();
  readonly #writer = new Writer(this);
  readonly #reader = new Reader(this);
  readonly #entry: string;
  #loading: Promise<void> | undefined;
  #loaded: { glue: Glue<E>; exports: E } | undefined;

  /** @param entry The entry point whose `init` loads it. */
  constructor(entry: string) {
    this.#entry = entry;
  }

  /** Loads it once, however many ask. After a failure, the next to ask tries again. */
  load(glue: Glue<E>, file: URL, source?: WasmSource): Promise<void> {
    const start = async (): Promise<void> => {
      this.#loaded = { glue, exports: await glue.default({ module_or_path: source ?? (await open(file)) }) };
      this.refresh();
    };
    return (this.#loading ??= start().catch((cause: unknown) => {
      this.#loading = undefined;
      const hint =
        source === undefined ? `. If it is not at ${file.href}, pass \`init({ wasm })\` its address` : "";
      throw new GrazeError(`${this.#entry} could not load its wasm: ${String(cause)}${hint}`, { cause });
    }));
  }

  get #wasm(): { glue: Glue<E>; exports: E } {
    if (!this.#loaded) throw new GrazeError(`first \`await init()\`, with the \`init\` of "${this.#entry}"`);
    return this.#loaded;
  }

  /** Call it after anything that may grow the memory, which empties the views of it. */
  refresh(): void {
    if (this.words.length > 0) return;
    const { buffer } = this.#wasm.exports.memory;
    this.words = new Uint32Array(buffer);
    this.floats = new Float32Array(buffer);
  }

  reserve(words: number): number {
    const address = words < 2 ** 29 ? this.#wasm.glue.reserve(words) : 0;
    this.refresh();
    if (address === 0) throw new GrazeError(`there is no memory for ${4 * words} bytes of arguments`);
    return address;
  }

  /** Calls an export, and returns a reader of its reply, which lasts until the next call. */
  call<A, B, C, D, F, G>(
    name: keyof E,
    write: Write<A, B, C, D, F, G>,
    a?: A,
    b?: B,
    c?: C,
    d?: D,
    f?: F,
    g?: G,
  ): Reader {
    const { glue, exports } = this.#wasm;
    const start = this.#writer.top;
    try {
      write(this.#writer, a as A, b as B, c as C, d as D, f as F, g as G);
    } finally {
      this.#writer.top = start;
    }
    let reply: number;
    try {
      reply = (exports[name] as (start: number) => number)(start);
    } catch (cause) {
      throw this.#stopped(cause);
    }
    const error = reply === 0 ? new GrazeError(glue.last_error()) : undefined;
    this.refresh();
    if (error) throw error;
    this.#reader.at = reply;
    return this.#reader;
  }

  /** Rust has no way back from a failed allocation, so the module traps then and in every later call. */
  #stopped(cause: unknown): unknown {
    if (!(cause instanceof WebAssembly.RuntimeError)) return cause;
    const megabytes = Math.round(this.#wasm.exports.memory.buffer.byteLength / 1e6);
    const advice = "If a loop makes shapes or worlds without ever yielding, dispose them";
    return new Error(`${this.#entry} has stopped, and may be out of memory at ${megabytes} MB. ${advice}`, {
      cause,
    });
  }
}
