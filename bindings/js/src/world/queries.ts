import { DEFAULTS } from "../bridge/checks.js";
import { countOf, type Writer } from "../bridge/writer.js";
import { core } from "../core.js";
import { checkList } from "../results/list.js";
import { BulletHits, RayHits } from "../results/lists.js";
import { bodyContact, bodyOverlap, hit, near, Records } from "../results/records.js";
import type { BodyContact, BodyOverlap, Hit, Near } from "../results/types.js";
import { type Posed, writeMotion, writePosed } from "../shapes/poses.js";
import type { Motion, Point, Points, Vec2 } from "../types.js";
import { BULLETS, type BulletPool, type Bullets, writePool } from "./bullets.js";
import { ask, type Filter, NEAR_KEYS, type NearFilter, type Query, query } from "./filter.js";
import { type Slid, slide, type SlideOptions } from "./slide.js";
import type { Store } from "./store.js";

const point = (out: Writer, point: Point): Writer => out.point(point, "the point");
const shape = (out: Writer, shape: Posed, _: unknown, store: Store): Writer => writePosed(out, shape, store);
const ends = (out: Writer, from: Point, to: Point): Writer =>
  out.point(from, "the ray's start").point(to, "the ray's end");
const moving = (out: Writer, shape: Posed, motion: Motion, store: Store): Writer =>
  writeMotion(writePosed(out, shape, store), motion);

const AT_POINT = query("at_point", point);
const IN_RECT = query("in_rect", (out, min: Point, max: Point) =>
  out.point(min, "a corner").point(max, "a corner"),
);
const IN_SHAPE = query("in_shape", shape);
const NEAREST = query("nearest", point, NEAR_KEYS);
const NEAREST_TO = query("nearest_to", shape, NEAR_KEYS);
const K_NEAREST = query(
  "k_nearest",
  (out, at: Point, k: number) => point(out, at).integer(k === Infinity ? 0xffffffff : k, "k"),
  NEAR_KEYS,
);
const CONTACTS = query("contacts", shape);
const FITS = query("fits", shape);
const PUSH_OUT = query("push_out", shape);
const RAY = query("ray", ends);
const RAY_LEAVING = query("ray_leaving", ends);
const RAY_ALL = query("ray_all", ends);
const RAYS = query("rays", (out, ends: Points) => {
  const count = countOf(ends, "the rays");
  if (count % 2 !== 0) throw new RangeError(`the rays have ${count} points, so the last has no end`);
  out.word(count / 2).coordinates(ends, count, "the rays");
});
const SWEEP = query("sweep", moving);
const SWEEP_ALL = query("sweep_all", moving);
const BLOCKING_SWEEP = query("blocking_sweep", (out, shape: Posed, by: Point, store) =>
  writePosed(out, shape, store).point(by, "the move"),
);

/**
 * The part of a {@link World} that answers questions, and changes nothing.
 *
 * A query sees every body where it is now. One that takes a body as its shape also finds that body,
 * unless the filter ignores it.
 */
export class Queries<T = unknown> {
  readonly #store: Store;

  /** @internal */
  constructor(store: Store) {
    this.#store = store;
  }

  /** @internal */
  protected get store(): Store {
    return this.#store;
  }

  #ask<A, B>(query: Query<A, B>, filter: Filter<T>, a: A, b?: B): Records {
    return new Records(ask(this.#store, query, filter, a, b), this.#store);
  }

  /**
   * The earliest hit of each bullet, against each body's motion, turn included. No speed tunnels.
   * Cast before {@link World.step}, while the bodies still have their motions.
   *
   * @param out A list to fill, in place of a new one.
   */
  castBullets(bullets: Bullets<T>, out = new BulletHits<T>()): BulletHits<T> {
    checkList(out, BulletHits, "BulletHits");
    return out.read(ask(this.#store, BULLETS, bullets, bullets as Bullets), this.#store);
  }

  /** As {@link castBullets}, for bullets with their own radii, masks or shooters, and idle slots. */
  castPool(pool: BulletPool, out = new BulletHits<T>()): BulletHits<T> {
    checkList(out, BulletHits, "BulletHits");
    return out.read(core.call("cast_pool", writePool, this.#store, pool), this.#store);
  }

  /** The first hit of a raycast between two points. One that starts in a body hits it at t = 0. */
  ray(from: Point, to: Point, filter: Filter<T> = DEFAULTS): Hit<T> | null {
    return this.#ask(RAY, filter, from, to).optional<Hit<T>>(hit);
  }

  /** As {@link ray}, but it leaves a surface that it starts on, as a ricochet does. */
  rayLeaving(from: Point, to: Point, filter: Filter<T> = DEFAULTS): Hit<T> | null {
    return this.#ask(RAY_LEAVING, filter, from, to).optional<Hit<T>>(hit);
  }

  /** The first hit on each body along a ray, in order of time. */
  rayAll(from: Point, to: Point, filter: Filter<T> = DEFAULTS): Hit<T>[] {
    return this.#ask(RAY_ALL, filter, from, to).all<Hit<T>>(hit);
  }

  /**
   * The first hit of many rays.
   *
   * @param ends The start and the end of each, in turn.
   * @param out A list to fill, in place of a new one.
   */
  rays(ends: Points, filter: Filter<T> = DEFAULTS, out = new RayHits<T>()): RayHits<T> {
    checkList(out, RayHits, "RayHits");
    return out.read(ask(this.#store, RAYS, filter, ends), this.#store);
  }

  /** The bodies that a point is in or on, by slot. */
  atPoint(point: Point, filter: Filter<T> = DEFAULTS): BodyOverlap<T>[] {
    return this.#ask(AT_POINT, filter, point).all<BodyOverlap<T>>(bodyOverlap);
  }

  /** The bodies that overlap the AABB between two corners, by slot. */
  inRect(min: Point, max: Point, filter: Filter<T> = DEFAULTS): BodyOverlap<T>[] {
    return this.#ask(IN_RECT, filter, min, max).all<BodyOverlap<T>>(bodyOverlap);
  }

  /** The bodies that overlap a shape, by slot. For one of this world's, see {@link Body.overlaps}. */
  inShape(shape: Posed, filter: Filter<T> = DEFAULTS): BodyOverlap<T>[] {
    return this.#ask(IN_SHAPE, filter, shape).all<BodyOverlap<T>>(bodyOverlap);
  }

  /** The body nearest to a point. */
  nearest(point: Point, filter: NearFilter<T> = DEFAULTS): Near<T> | null {
    return this.#ask(NEAREST, filter, point).optional<Near<T>>(near);
  }

  /** The body nearest to a shape. */
  nearestTo(shape: Posed, filter: NearFilter<T> = DEFAULTS): Near<T> | null {
    return this.#ask(NEAREST_TO, filter, shape).optional<Near<T>>(near);
  }

  /** The `k` bodies nearest to a point, the nearest first. */
  kNearest(point: Point, k: number, filter: NearFilter<T> = DEFAULTS): Near<T>[] {
    return this.#ask(K_NEAREST, filter, point, k).all<Near<T>>(near);
  }

  /** The first hit of a moving shape (a shape cast). */
  sweep(shape: Posed, motion: Motion, filter: Filter<T> = DEFAULTS): Hit<T> | null {
    return this.#ask(SWEEP, filter, shape, motion).optional<Hit<T>>(hit);
  }

  /** The first hit of a moving shape on each body, in order of time. */
  sweepAll(shape: Posed, motion: Motion, filter: Filter<T> = DEFAULTS): Hit<T>[] {
    return this.#ask(SWEEP_ALL, filter, shape, motion).all<Hit<T>>(hit);
  }

  /** The first solid that a moving shape would penetrate. Sliding along one or leaving it does not count. */
  blockingSweep(shape: Posed, by: Point, filter: Filter<T> = DEFAULTS): Hit<T> | null {
    return this.#ask(BLOCKING_SWEEP, filter, shape, by).optional<Hit<T>>(hit);
  }

  /** The way out of each body that a shape overlaps, by slot. Each ignores the other bodies. */
  contacts(shape: Posed, filter: Filter<T> = DEFAULTS): BodyContact<T>[] {
    return this.#ask(CONTACTS, filter, shape).all<BodyContact<T>>(bodyContact);
  }

  /** Whether a shape has room: it may touch solids, but penetrates none. */
  fits(shape: Posed, filter: Filter<T> = DEFAULTS): boolean {
    return this.#ask(FITS, filter, shape).flag();
  }

  /** The shortest move that takes a shape out of all solids at once; `null` if none was found. */
  pushOut(shape: Posed, filter: Filter<T> = DEFAULTS): Vec2 | null {
    const reply = this.#ask(PUSH_OUT, filter, shape);
    return reply.flag() ? reply.vector() : null;
  }

  /** Where a shape or a body would end if it slid. To move a body, call {@link Body.slide}. */
  slideShape(shape: Posed, by: Point, options: SlideOptions<T> = DEFAULTS): Slid<T> {
    return slide(this.#store, shape, by, options);
  }
}
