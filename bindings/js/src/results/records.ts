// Reads the flat layer's records, field by field in the order of `flat/src/records.rs`.

import { Reader } from "../bridge/reader.js";
import { core, nameOf } from "../core.js";
import type { Vec2 } from "../types.js";
import type { Body } from "../world/body.js";
import type { Store } from "../world/store.js";
import type * as R from "./types.js";

/** A reader that also knows what a body's handle and a name's number stand for. */
export abstract class RecordReader extends Reader {
  abstract body(): Body;
  abstract name(): string | null;
}

/** Fills an object from a record, so that one object can serve for many. */
export type Fill<V> = (record: RecordReader, into: V) => void;

/** Reads records in the module's memory. */
export class Records extends RecordReader {
  readonly #store: Store | undefined;

  constructor(reply: Reader, store?: Store) {
    super(core);
    this.at = reply.at;
    this.#store = store;
  }

  body(): Body {
    return this.#store?.find(this.word(), this.word()) as Body;
  }

  name(): string | null {
    return nameOf(this.signed());
  }

  one<V>(fill: Fill<V>): V {
    const value = {} as V;
    fill(this, value);
    return value;
  }

  optional<V>(fill: Fill<V>): V | null {
    return this.flag() ? this.one(fill) : null;
  }

  all<V>(fill: Fill<V>): V[] {
    return this.slice(() => this.one(fill));
  }
}

export const partRef: Fill<R.PartRef> = (record, into) => {
  into.part = record.word();
  into.name = record.name();
};

export const overlap: Fill<R.Overlap> = (record, into) => {
  into.partA = record.word();
  into.nameA = record.name();
  into.partB = record.word();
  into.nameB = record.name();
};

const pointAndNormal: Fill<{ point: Vec2 | null; normal: Vec2 | null }> = (record, into) => {
  into.point = record.vector();
  into.normal = record.direction();
};

export const impact: Fill<R.Impact> = (record, into) => {
  into.t = record.float();
  pointAndNormal(record, into);
};

export const push: Fill<R.Push> = (record, into) => {
  into.push = record.vector();
  into.depth = record.float();
  into.normal = record.vector();
  into.point = record.vector();
  into.shortest = record.flag();
};

export const bodyOverlap: Fill<R.BodyOverlap> = (record, into) => {
  into.body = record.body();
  partRef(record, into);
  into.cell = record.cell();
  into.offset = record.vector();
  into.sensor = record.flag();
};

export const hit: Fill<R.Hit> = (record, into) => {
  bodyOverlap(record, into);
  impact(record, into);
  into.ownPart = record.word();
};

export const near: Fill<R.Near> = (record, into) => {
  bodyOverlap(record, into);
  into.distance = record.float();
  into.point = record.vector();
};

export const bodyContact: Fill<R.BodyContact> = (record, into) => {
  bodyOverlap(record, into);
  into.ownPart = record.word();
  push(record, into);
};

// The records of lists. Each stores its own `t` and layers, since the engine boxes a number that
// one line stores into many kinds of object, and `peek` must make no garbage.

export const bulletHit: Fill<R.BulletHit> = (record, into) => {
  bodyOverlap(record, into);
  into.t = record.float();
  pointAndNormal(record, into);
  into.ownPart = record.word();
  into.bullet = record.word();
};

export const rayHit: Fill<R.RayHit> = (record, into) => {
  bodyOverlap(record, into);
  into.t = record.float();
  pointAndNormal(record, into);
  into.ownPart = record.word();
  into.ray = record.word();
};

export const pair: Fill<R.Pair> = (record, into) => {
  into.a = record.body();
  into.b = record.body();
  overlap(record, into);
  into.cell = record.cell();
};

export const partPair: Fill<R.PartPair> = (record, into) => {
  pair(record, into);
  into.layersA = record.word();
  into.layersB = record.word();
  into.point = record.vector();
};

const bodiesAndPhase: Fill<R.BodyEvent> = (record, into) => {
  into.a = record.body();
  into.b = record.body();
  into.phase = record.flag() ? "begin" : "end";
};

export const bodyEvent: Fill<R.BodyEvent> = (record, into) => {
  bodiesAndPhase(record, into);
  into.t = record.float();
  pointAndNormal(record, into);
  if (into.phase === "end") into.point = null;
};

export const partEvent: Fill<R.PartEvent> = (record, into) => {
  bodiesAndPhase(record, into);
  into.t = record.float();
  pointAndNormal(record, into);
  overlap(record, into);
  into.cell = record.cell();
  into.layersA = record.word();
  into.layersB = record.word();
};
