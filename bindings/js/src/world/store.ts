// Which JavaScript object stands for each body of a world.

import { mistyped } from "../bridge/checks.js";
import { type Handle, Releaser, writeHandle } from "../bridge/handle.js";
import { NONE, type Reader } from "../bridge/reader.js";
import type { Writer } from "../bridge/writer.js";
import { core } from "../core.js";
import type { Body } from "./body.js";

const releaser = new Releaser((handle) => core.call("release_world", writeHandle, handle));

/** A body as the module describes it. */
export interface Entry {
  slot: number;
  generation: number;
  key: number | bigint;
  kind: number;
}

export function readEntry(reply: Reader): Entry {
  const slot = reply.word();
  const generation = reply.word();
  const key = reply.long();
  return { slot, generation, key: key <= Number.MAX_SAFE_INTEGER ? Number(key) : key, kind: reply.word() };
}

/** The part of a {@link Body} that ties it to its world. */
export class Member {
  readonly #store: Store;
  readonly #slot: number;
  readonly #generation: number;
  readonly #entry: Entry;
  /** The number of steps that came before it. */
  readonly #since: number;

  /** @internal */
  constructor(store: Store, entry: Entry) {
    this.#store = store;
    // The bulk calls read these two, and a look at the entry would be one more cache miss.
    this.#slot = entry.slot;
    this.#generation = entry.generation;
    this.#entry = entry;
    this.#since = store.steps;
  }

  /** Its place in the world: 0, 1, 2 and so on, with the slots of removed bodies reused. */
  get slot(): number {
    return this.#slot;
  }

  /** The number that a saved world has for it, in place of its data. It is a `bigint` only from 2⁵³ up. */
  get key(): number | bigint {
    return this.#entry.key;
  }

  /** Whether it is in its world. Once it is not, all but its `data`, `key` and `slot` throw. */
  get exists(): boolean {
    return this.#store.slots[this.#slot] === (this as Member);
  }

  /** @internal */
  get store(): Store {
    return this.#store;
  }

  /** @internal */
  get generation(): number {
    return this.#generation;
  }

  /** @internal */
  get entry(): Entry {
    return this.#entry;
  }

  /** @internal Whether it was there at the last step, so that the next may end an overlap of it. */
  get hasStepped(): boolean {
    return this.#since < this.#store.steps;
  }

  /** @internal Writes its world's handle and its own. */
  write(out: Writer, store = this.#store): Writer {
    return store.writeBody(store.handle.write(out), this);
  }
}

/** A world's handle and its bodies. The module's world lasts as long as this does. */
export class Store {
  readonly handle: Handle;
  readonly slots: (Body | undefined)[] = [];
  /** The removed bodies that the next step may name. */
  readonly #departed = new Map<string, Body>();
  size = 0;
  steps = 0;

  constructor(handle: Handle) {
    this.handle = releaser.watch(this, handle);
  }

  add(body: Body): void {
    this.slots[body.slot] = body;
    this.size++;
  }

  remove(body: Body): void {
    this.slots[body.slot] = undefined;
    this.size--;
    if (body.hasStepped) this.depart(body);
  }

  depart(body: Body): void {
    this.#departed.set(`${body.slot} ${body.generation}`, body);
  }

  get departed(): Iterable<Body> {
    return this.#departed.values();
  }

  endStep(): void {
    this.steps++;
    if (this.#departed.size > 0) this.#departed.clear();
  }

  /** The body that a reply names, which in an event may be one that was removed. */
  find(slot: number, generation: number): Body | undefined {
    const body = this.slots[slot];
    // With none departed it can be no other, and a look at it would be a cache miss.
    if (this.#departed.size === 0 || body?.generation === generation) return body;
    return this.#departed.get(`${slot} ${generation}`);
  }

  has(body: Body, what: string): boolean {
    if (!((body as unknown) instanceof Member))
      throw mistyped(what, "a body, as `world.insert` returns", body);
    return this.slots[body.slot] === body;
  }

  /** Throws unless the body is in this world. Its handle alone may match another's. */
  writeBody(out: Writer, body: Member): Writer {
    if (!this.has(body as Body, "the body")) core.call("refuse_body", writeStale, this, body);
    return writeId(out, body);
  }

  /** Writes a handle of no body, unless the body is in this world. */
  writeIgnored(out: Writer, body: Body | null | undefined): Writer {
    const isHere = body !== null && body !== undefined && this.has(body, "what is ignored");
    return isHere ? writeId(out, body) : out.word(NONE).word(0);
  }

  writeBodies(out: Writer, bodies: readonly Body[]): Writer {
    const count = out.length(bodies, "the bodies");
    const start = out.claim(2 * count);
    const { words } = core;
    for (let index = 0; index < count; index++) {
      const body = bodies[index] as Body;
      // This throws. The rest is `writeBody` without its calls.
      if (!body || this.slots[body.slot] !== body) this.writeBody(out, body);
      words[start + 2 * index] = body.slot;
      words[start + 2 * index + 1] = body.generation;
    }
    return out;
  }

  /** Makes this world a copy of another, with the very same objects for its bodies. */
  copy(other: Store): void {
    core.call("copy_world", writeHandles, this, other);
    for (let slot = 0; slot < Math.max(this.slots.length, other.slots.length); slot++) {
      this.slots[slot] = other.slots[slot];
    }
    if (this.#departed.size > 0) this.#departed.clear();
    if (other.#departed.size > 0) for (const body of other.departed) this.depart(body);
    this.size = other.size;
    this.steps = other.steps;
  }

  dispose(): void {
    releaser.releaseNow(this.handle);
    this.slots.length = this.size = 0;
    this.#departed.clear();
  }
}

export function writeId(out: Writer, body: Member): Writer {
  return out.word(body.slot).word(body.generation);
}

function writeStale(out: Writer, store: Store, body: Member): Writer {
  return writeId(store.handle.write(out), body);
}

export function writeHandles(out: Writer, to: Store, from: Store): Writer {
  return from.handle.write(to.handle.write(out));
}
