// Reads a reply, as `wasm/bridge/src/replies.rs` writes it. All that it returns is a copy.

import type { Vec2 } from "../types.js";

/** In place of an index, a name or a cell that there is not, read as a signed number. */
export const NONE = -1;

/** Without `ignoreBOM`, a name that starts with that letter would lose it. */
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export interface Words {
  readonly words: Uint32Array;
  readonly floats: Float32Array;
}

export class Reader {
  /** The address of the next word. */
  at = 0;
  readonly source: Words;

  constructor(source: Words) {
    this.source = source;
  }

  word(): number {
    return this.source.words[this.at++] as number;
  }

  signed(): number {
    return (this.source.words[this.at++] as number) | 0;
  }

  /** Also whether an optional value follows. */
  flag(): boolean {
    return this.source.words[this.at++] !== 0;
  }

  float(): number {
    return this.source.floats[this.at++] as number;
  }

  /** An object for the next two numbers. */
  protected blank(): Vec2 {
    return { x: 0, y: 0 };
  }

  vector(): Vec2 {
    const vector = this.blank();
    vector.x = this.float();
    vector.y = this.float();
    return vector;
  }

  /** A vector for which zero means none. */
  direction(): Vec2 | null {
    const vector = this.vector();
    return vector.x === 0 && vector.y === 0 ? null : vector;
  }

  cell(): Vec2 | null {
    const x = this.signed();
    const y = this.signed();
    if (x === NONE) return null;
    const cell = this.blank();
    cell.x = x;
    cell.y = y;
    return cell;
  }

  /** A `u64`. */
  long(): bigint {
    return BigInt(this.word()) | (BigInt(this.word()) << 32n);
  }

  bytes(): Uint8Array<ArrayBuffer> {
    const length = this.word();
    const bytes = new Uint8Array(this.source.words.buffer, 4 * this.at, length).slice();
    this.at += Math.ceil(length / 4);
    return bytes;
  }

  text(): string {
    return decoder.decode(this.bytes());
  }

  /** The items of a `Vec`, which follow its length. */
  list<V>(read: () => V): V[] {
    return Array.from({ length: this.word() }, read);
  }

  /** The items of a slice, which lie elsewhere. */
  slice<V>(read: () => V): V[] {
    const length = this.word();
    const next = this.at + 1;
    this.at = this.word();
    const items: V[] = [];
    while (items.length < length) items.push(read());
    this.at = next;
    return items;
  }
}
