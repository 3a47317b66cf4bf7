// Filters, and the rounds in which a game's own test is asked; see `flat/src/filter.rs`.

import { checkKeys, type Keys, keys, mistyped } from "../bridge/checks.js";
import type { Reader } from "../bridge/reader.js";
import type { Writer } from "../bridge/writer.js";
import { core, hasQuestions } from "../core.js";
import { Records } from "../results/records.js";
import type { InitOutput } from "../wasm/core.js";
import type { Body } from "./body.js";
import { type Store, writeId } from "./store.js";

/** Which bodies and parts a query may meet. By default it meets all, sensors included. */
export interface Filter<T = unknown> {
  /** Only bodies on one of these layers. */
  mask?: number;
  /** Only parts on one of these layers. */
  partMask?: number;
  /** No sensor bodies or parts. */
  solidOnly?: boolean;
  /** Not these bodies, of which there may be 16. */
  ignore?: Body | readonly Body[] | null;
  /** Only bodies that pass this test. It may read the world. A `mask` is several times as fast. */
  only?(this: void, body: Body<T>): boolean;
}

/** A filter for the nearest bodies. */
export interface NearFilter<T = unknown> extends Filter<T> {
  /** Only bodies at most this far away. */
  range?: number;
}

export const FILTER = ["mask", "partMask", "solidOnly", "ignore", "only"];
export const FILTER_KEYS = keys("a filter", FILTER);
export const NEAR_KEYS = keys("a filter", [...FILTER, "range"]);

/** A query that takes a filter, and how the rest of its arguments are written. */
export interface Query<A, B> {
  name: keyof InitOutput;
  keys: Keys;
  write: (out: Writer, a: A, b: B, store: Store) => unknown;
}

export function query<A, B = undefined>(
  name: keyof InitOutput,
  write: Query<A, B>["write"],
  keys = FILTER_KEYS,
): Query<A, B> {
  return { name, keys, write };
}

/** Runs a query, and returns a reader of its reply. */
export function ask<T, A, B>(store: Store, query: Query<A, B>, filter: Filter<T>, a: A, b?: B): Reader {
  checkKeys(filter, query.keys);
  const { only } = filter as Filter;
  if (only === undefined)
    return core.call(query.name, writeQuery<A, B>, store, query, filter as Filter, a, b, undefined);
  if (typeof only !== "function") throw mistyped("only", "a function", only);

  const verdicts = new Map<Body, boolean>();
  for (;;) {
    const reply = core.call(query.name, writeQuery<A, B>, store, query, filter as Filter, a, b, verdicts);
    if (!hasQuestions()) return reply;
    const questions = new Records(
      core.call("questions", () => undefined),
      store,
    );
    for (const body of questions.slice(() => questions.body())) verdicts.set(body, only(body));
  }
}

function writeQuery<A, B>(
  out: Writer,
  store: Store,
  query: Query<A, B>,
  filter: NearFilter,
  a: A,
  b: B,
  verdicts: Map<Body, boolean> | undefined,
): void {
  store.handle
    .write(out)
    .bits(filter.mask ?? -1, "the mask")
    .bits(filter.partMask ?? -1, "partMask");
  out.flag(filter.solidOnly ?? false, "solidOnly").optionalFloat(filter.range, "the range");
  writeIgnored(out, store, filter.ignore);
  if (out.has(verdicts)) {
    out.word(verdicts.size);
    for (const [body, passes] of verdicts) writeId(out, body).word(passes ? 1 : 0);
  }
  query.write(out, a, b, store);
}

function writeIgnored(out: Writer, store: Store, ignored: Filter["ignore"]): void {
  if (Array.isArray(ignored)) {
    const count = out.length(ignored, "ignore");
    for (let index = 0; index < count; index++) store.writeIgnored(out, ignored[index] as Body);
  } else if (out.has(ignored)) {
    store.writeIgnored(out, ignored as Body);
  }
}
