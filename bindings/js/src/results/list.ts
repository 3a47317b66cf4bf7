// The results of the bulk calls. They are copied out of the module as words, and become objects
// only as they are read.

import { mistyped } from "../bridge/checks.js";
import type { Reader } from "../bridge/reader.js";
import { core, nameOf } from "../core.js";
import type { Vec2 } from "../types.js";
import type { Body } from "../world/body.js";
import type { Store } from "../world/store.js";
import { type Fill, RecordReader } from "./records.js";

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

class CopyReader extends RecordReader {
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

/** A class of its own, which starts with fractions, so that the engine boxes none of its numbers. */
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

/**
 * The size of one kind of record and the places of its bodies and names, found by reading one.
 * Its bodies must come before its names.
 */
export class Layout extends CopyReader {
  readonly bodies: number[] = [];
  readonly names: number[] = [];
  readonly size: number;
  readonly objects: number;
  readonly fill: Fill<never>;

  constructor(fill: Fill<never>) {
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
 * Iterate over it for plain objects, or spread it for an array. For a frame with no garbage, keep
 * one list, pass it as the call's last argument, and read it with {@link peek}.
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

  /** @internal What `console.log` shows in node. */
  [Symbol.for("nodejs.util.inspect.custom")](): V[] {
    return [...this];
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
