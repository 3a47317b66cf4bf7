// The list of each bulk call.

import { GrazeError } from "../bridge/checks.js";
import type { Reader } from "../bridge/reader.js";
import type { Store } from "../world/store.js";
import { Layout, Results } from "./list.js";
import * as records from "./records.js";
import type { BodyEvent, BulletHit, Pair, PartEvent, PartPair, RayHit } from "./types.js";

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
