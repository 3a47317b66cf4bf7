// What a module owns for a JavaScript object, and frees when that is collected.

import type { Reader } from "./reader.js";
import type { Writer } from "./writer.js";

export class Handle {
  readonly #slot: number;
  readonly #generation: number;

  constructor(reply: Reader) {
    this.#slot = reply.word();
    this.#generation = reply.word();
  }

  write(out: Writer): Writer {
    return out.word(this.#slot).word(this.#generation);
  }
}

export function writeHandle(out: Writer, handle: Handle): Writer {
  return handle.write(out);
}

/** Releases the handles of one kind. */
export class Releaser {
  readonly #registry: FinalizationRegistry<Handle>;
  readonly #release: (handle: Handle) => unknown;

  constructor(release: (handle: Handle) => unknown) {
    this.#release = release;
    this.#registry = new FinalizationRegistry(release);
  }

  /** The handle is released some time after its owner is collected. */
  watch(owner: object, handle: Handle): Handle {
    this.#registry.register(owner, handle, handle);
    return handle;
  }

  releaseNow(handle: Handle): void {
    this.#registry.unregister(handle);
    this.#release(handle);
  }
}
