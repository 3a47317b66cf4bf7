// The results of the bulk calls. They are copied out of the module as words, and become objects
// only as they are read.

import type { Body } from "./body.js";
import { GrazeError, mistyped } from "./bridge/checks.js";
import type { Reader } from "./bridge/reader.js";
import { core, nameOf } from "./core.js";
import * as records from "./records.js";
import type { BodyEvent, BulletHit, Pair, PartEvent, PartPair, RayHit } from "./results.js";
import type { Store } from "./store.js";
import type { Vec2 } from "./types.js";

/** A list's own copy of its records. */
class Copy {
  words = new Uint32Array();
  floats = new Float32Array();
  /** The bodies and then the names of each record, since the world may change later. */
  readonly objects: (Body | string | null | undefined)[] = [];

  /** A view of the module's memory, which is kept since a new one would be garbage. */
  #view: Uint32Array = new Uint32Array();

  /** Takes `count` words from an address, and perhaps some more. */
  fill(address: number, count: number): void {
    const { byteOffset, length } = this.#view;
    // The view is empty once the memory has grown.
    if (byteOffset !== 4 * address || length < count || length > 4 * count + 256) {
      this.#view = core.words.subarray(address, address + count + (count >> 2) + 64);
      this.reserve(this.#view.length);
    }
    this.words.set(this.#view);
  }

  reserve(count: number): void {
    if (count <= this.words.length) return;
    this.words = new Uint32Array(count + (count >> 1));
    this.floats = new Float32Array(this.words.buffer);
  }
}

class CopyReader extends records.RecordReader {
  declare readonly source: Copy;

  /** The place of the next object. */
  object = 0;

  body(): Body {
    this.at += 2;
    return this.source.objects[this.object++] as Body;
  }

  name(): string | null {
    this.at++;
    return this.source.objects[this.object++] as string | null;
  }

  read<V>(layout: Layout, index: number, into: V): V {
    this.at = index * layout.size;
    this.object = index * layout.objects;
    layout.fill(this, into as never);
    return into;
  }
}

/** A class of its own, so that the engine knows that it holds only numbers, and boxes none. */
class ReusedVector {
  x = 0.5;
  y = 0.5;
}

/** Gives the same vectors for every record. */
class ReusingReader extends CopyReader {
  used = 0;
  readonly #vectors: Vec2[] = [];

  protected override blank(): Vec2 {
    return (this.#vectors[this.used++] ??= new ReusedVector());
  }
}

/** The size of one kind of record and the places of its bodies and names, found by reading one. */
class Layout extends CopyReader {
  readonly bodies: number[] = [];
  readonly names: number[] = [];
  readonly size: number;
  readonly objects: number;
  readonly fill: records.Fill<never>;

  constructor(fill: records.Fill<never>) {
    super(new Copy());
    this.fill = fill;
    // Numbers read from nothing would teach the engine that these fields can be undefined.
    this.source.reserve(32);
    fill(this, {} as never);
    this.size = this.at;
    this.objects = this.object;
  }

  override body(): Body {
    this.bodies.push(this.at);
    return super.body();
  }

  override name(): string | null {
    this.names.push(this.at);
    return super.name();
  }
}

/**
 * A list of results, which stays as it is whatever happens to the world.
 *
 * Iterate over it for plain objects. For a frame with no garbage, keep one list, pass it as the
 * call's last argument, and read it with {@link peek}.
 */
export class Results<V> implements Iterable<V> {
  #length = 0;
  readonly #layout: Layout;
  readonly #copy = new Copy();
  readonly #reader = new CopyReader(this.#copy);
  readonly #reusing = new ReusingReader(this.#copy);
  readonly #reused = {} as V;

  /** @internal */
  constructor(layout: Layout) {
    this.#layout = layout;
  }

  get length(): number {
    return this.#length;
  }

  /** A result, as a new object. As in an array, a negative index counts from the end. */
  at(index: number): V | undefined {
    index = Math.trunc(index) + (index <= -1 ? this.#length : 0);
    if (!(index >= 0 && index < this.#length)) return undefined;
    return this.#reader.read(this.#layout, index, {} as V);
  }

  /** A result, in an object that the next `peek` overwrites, its points included. */
  peek(index: number): Readonly<V> {
    if (index >>> 0 !== index || index >= this.#length) {
      throw new RangeError(`there is no result ${index} among ${this.#length}`);
    }
    this.#reusing.used = 0;
    return this.#reusing.read(this.#layout, index, this.#reused);
  }

  *[Symbol.iterator](): IterableIterator<V> {
    for (let index = 0; index < this.#length; index++) yield this.at(index) as V;
  }

  /** @internal Replaces the results with those of the reply's next slice. */
  read(reply: Reader, store: Store): this {
    const { size, bodies, names } = this.#layout;
    const length = reply.word();
    const address = reply.word();
    const end = length * size;
    if (length > 0) this.#copy.fill(address, end);
    const { words, objects } = this.#copy;
    let count = 0;
    for (let start = 0; start < end; start += size) {
      for (let field = 0; field < bodies.length; field++) {
        const at = start + (bodies[field] as number);
        objects[count++] = store.find(words[at] as number, words[at + 1] as number);
      }
      for (let field = 0; field < names.length; field++) {
        objects[count++] = nameOf((words[start + (names[field] as number)] as number) | 0);
      }
    }
    // The bodies of a longer list must not be kept alive.
    if (length < this.#length) objects.fill(null, count, this.#length * this.#layout.objects);
    this.#length = length;
    return this;
  }
}

/** Checks the list that a call is to fill, before the call changes anything. */
export function checkList(list: unknown, kind: new () => unknown, name: string): void {
  if (!(list instanceof kind)) throw mistyped("the list to fill", `a \`new ${name}()\``, list);
}

const BULLET_HIT = new Layout(records.bulletHit);
const RAY_HIT = new Layout(records.rayHit);
const PAIR = new Layout(records.pair);
const PART_PAIR = new Layout(records.partPair);
const BODY_EVENT = new Layout(records.bodyEvent);
const PART_EVENT = new Layout(records.partEvent);

/** A bullet that had a bad number, and so hit nothing. */
export interface RejectedBullet {
  bullet: number;
  error: GrazeError;
}

const NO_BULLETS: readonly RejectedBullet[] = Object.freeze([]);

/**
 * The hits of bullets, in order of bullet and then of time. A bullet has one for each sensor part
 * that it meets up to its first solid hit, and then that one.
 */
export class BulletHits<T = unknown> extends Results<BulletHit<T>> {
  #rejected = NO_BULLETS;

  constructor() {
    super(BULLET_HIT);
  }

  /** The bullets that had bad numbers. They do not affect the others. */
  get rejected(): readonly RejectedBullet[] {
    return this.#rejected;
  }

  /** @internal */
  override read(reply: Reader, store: Store): this {
    super.read(reply, store);
    this.#rejected = reply.source.words[reply.at] === 0 ? NO_BULLETS : readRejected(reply);
    return this;
  }
}

function readRejected(reply: Reader): RejectedBullet[] {
  return reply.list(() => ({ bullet: reply.word(), error: new GrazeError(reply.text()) }));
}

/** The first hit of each ray that has one, in order of ray. */
export class RayHits<T = unknown> extends Results<RayHit<T>> {
  constructor() {
    super(RAY_HIT);
  }
}

/** Bodies that overlap, sorted by slot. */
export class Pairs<T = unknown> extends Results<Pair<T>> {
  constructor() {
    super(PAIR);
  }
}

/** Parts that overlap, sorted by slots, cell and parts. */
export class PartPairs<T = unknown> extends Results<PartPair<T>> {
  constructor() {
    super(PART_PAIR);
  }
}

/** The events of one step about whole bodies, in order of time. */
export class Events<T = unknown> extends Results<BodyEvent<T>> {
  /** The events about parts; none unless {@link World.setPartEvents} asked for them. */
  readonly parts = new Results<PartEvent<T>>(PART_EVENT);

  constructor() {
    super(BODY_EVENT);
  }

  /** @internal */
  override read(reply: Reader, store: Store): this {
    super.read(reply, store);
    this.parts.read(reply, store);
    return this;
  }
}
