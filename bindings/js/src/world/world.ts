import { checkKeys, DEFAULTS, GrazeError, keys, mistyped } from "../bridge/checks.js";
import { Handle, writeHandle } from "../bridge/handle.js";
import type { Reader } from "../bridge/reader.js";
import type { Writer } from "../bridge/writer.js";
import { core, limitNames } from "../core.js";
import { checkList } from "../results/list.js";
import { Events, Pairs, PartPairs } from "../results/lists.js";
import { Shape } from "../shapes/shape.js";
import { Body, type BodyOptions, writeBodyOptions } from "./body.js";
import { copyPoses, type Poses, type PoseArrays, writePoses } from "./bulk.js";
import { Queries } from "./queries.js";
import { type CrowdOptions, writeCrowd } from "./slide.js";
import { type Entry, readEntry, Store, writeHandles } from "./store.js";
import { type Terrain, TerrainBody, writeTerrain } from "./terrain.js";
import { type TileMap, TileMapBody, writeTileMap } from "./tiles.js";

/** Options for a new {@link World}. */
export interface WorldOptions {
  /** The period of each axis that wraps around. The world then spans from 0 up to it. */
  wrap?: { x?: number | null; y?: number | null };
}

const WORLD_KEYS = keys("a world's options", ["wrap"]);
const WRAP_KEYS = keys("wrap", ["x", "y"]);

function newStore(options: WorldOptions): Store {
  checkKeys(options, WORLD_KEYS);
  const { wrap = {} } = options;
  checkKeys(wrap, WRAP_KEYS);
  return new Store(
    new Handle(
      core.call("new_world", (out) => out.optionalFloat(wrap.x, "wrap.x").optionalFloat(wrap.y, "wrap.y")),
    ),
  );
}

/** In the order of the flat layer's kinds. */
const KINDS = [Body, TileMapBody, TerrainBody];

function newBody<T>(store: Store, entry: Entry, data: T, shape?: Shape): Body<T> {
  return new (KINDS[entry.kind] as typeof Body)(store, entry, data, shape);
}

function readEntries(reply: Reader): Entry[] {
  return reply.slice(() => readEntry(reply));
}

/** A world as it was, from {@link World.snapshot}. */
export class Snapshot {
  /** @internal */
  readonly copy = newStore(DEFAULTS);
  /** @internal */
  readonly of: Store;

  /** @internal */
  constructor(of: Store) {
    this.of = of;
  }

  /** Frees it now, which the garbage collector otherwise does between frames. */
  dispose(): void {
    this.copy.dispose();
  }
}

/**
 * Bodies that move, each with a `T` of the game's own.
 *
 * A frame goes: move the bodies, cast the bullets and ask what you need, then {@link step} for the
 * events. A call that throws changes nothing.
 *
 * ```js
 * const world = new World();
 * const hero = world.insert(shape, { at: { x: 40, y: 90 }, data: sprite });
 * hero.moveTo(sprite);
 * for (const { phase, a, b } of world.step()) if (phase === "begin") touch(a.data, b.data);
 * ```
 */
export class World<T = unknown> extends Queries<T> implements Iterable<Body<T>> {
  constructor(options?: WorldOptions);
  /** @internal */
  constructor(store: Store);
  constructor(options: WorldOptions | Store = DEFAULTS) {
    super(options instanceof Store ? options : newStore(options));
  }

  /** Adds a body. */
  insert(shape: Shape, options: BodyOptions<T> = DEFAULTS): Body<T> {
    return this.#insert("insert", (out) => Shape.write(out, shape), options, shape);
  }

  /** Adds a tile map as one body. Its position is the corner of its first cell. */
  insertTiles(map: TileMap, options: BodyOptions<T> = DEFAULTS): TileMapBody<T> {
    return this.#insert("insert_tiles", (out) => writeTileMap(out, map), options) as TileMapBody<T>;
  }

  /** Adds destructible ground as one body. Its position is the corner of its first pixel. */
  insertTerrain(terrain: Terrain, options: BodyOptions<T> = DEFAULTS): TerrainBody<T> {
    return this.#insert("insert_terrain", (out) => writeTerrain(out, terrain), options) as TerrainBody<T>;
  }

  #insert(
    name: "insert" | "insert_tiles" | "insert_terrain",
    write: (out: Writer) => Writer,
    options: BodyOptions<T>,
    shape?: Shape,
  ): Body<T> {
    const entry = readEntry(
      core.call(name, (out) => writeBodyOptions(write(this.store.handle.write(out)), options)),
    );
    const body = newBody(this.store, entry, options.data as T, shape);
    this.store.add(body);
    return body;
  }

  /** Takes a body out. The next step ends its overlaps. */
  remove(body: Body<T>): void {
    core.call("remove", (out) => this.store.writeBody(this.store.handle.write(out), body));
    this.store.remove(body);
  }

  /** Removes every body, as for a new level. */
  clear(): void {
    core.call("clear", writeHandle, this.store.handle);
    for (const body of this) this.store.remove(body);
  }

  /** The number of bodies. */
  get size(): number {
    return this.store.size;
  }

  /** Every body, by slot. Bodies may be removed on the way. */
  *[Symbol.iterator](): IterableIterator<Body<T>> {
    for (const body of this.store.slots) if (body) yield body as Body<T>;
  }

  /** The period of each axis, or `null` where it does not wrap. */
  get wrap(): { x: number | null; y: number | null } {
    const reply = core.call("periods", writeHandle, this.store.handle);
    return { x: reply.flag() ? reply.float() : null, y: reply.flag() ? reply.float() : null };
  }

  /** {@link Body.moveTo}, and with angles {@link Body.turnTo}, for many bodies in one call. */
  moveMany(bodies: readonly Body<T>[], poses: Poses): void {
    core.call("move_many", writePoses, this.store, bodies, poses);
  }

  /** Teleports many bodies in one call. Each keeps its scale and flip. */
  placeMany(bodies: readonly Body<T>[], poses: Poses): void {
    core.call("place_many", writePoses, this.store, bodies, poses);
  }

  /** Writes the poses of many bodies into the game's arrays. */
  readPoses(bodies: readonly Body<T>[], out: PoseArrays): void {
    copyPoses(this.store, bodies, out);
  }

  /**
   * Pushes the overlapping members of a crowd apart, and never into or through a wall. Walls are
   * all other solid bodies.
   */
  separate(members: readonly Body<T>[], options: CrowdOptions = DEFAULTS): void {
    core.call("separate", writeCrowd, this.store, members, options);
  }

  /**
   * Ends the frame, and gives the overlaps that began or ended in it. Bodies that passed through
   * each other get both. The world may be changed while the events are read.
   *
   * @param out A list to fill, in place of a new one.
   */
  step(out = new Events<T>()): Events<T> {
    checkList(out, Events, "Events");
    out.read(core.call("step", writeHandle, this.store.handle), this.store);
    this.store.endStep();
    return out;
  }

  /** Ends the frame with no events. Until this or {@link step}, the bodies' motions add up. */
  clearMotions(): void {
    core.call("clear_motions", writeHandle, this.store.handle);
  }

  /**
   * Every pair of bodies that overlap now.
   *
   * @param out A list to fill, in place of a new one.
   */
  pairs(out = new Pairs<T>()): Pairs<T> {
    checkList(out, Pairs, "Pairs");
    return out.read(core.call("pairs", writeHandle, this.store.handle), this.store);
  }

  /**
   * Every pair of parts that overlap now.
   *
   * @param out A list to fill, in place of a new one.
   */
  partPairs(out = new PartPairs<T>()): PartPairs<T> {
    checkList(out, PartPairs, "PartPairs");
    return out.read(core.call("part_pairs", writeHandle, this.store.handle), this.store);
  }

  /** Sets whether steps also report each pair of parts that begins or ends, in {@link Events.parts}. */
  setPartEvents(wanted: boolean): void {
    core.call("set_part_events", (out) => this.store.handle.write(out).flag(wanted, "wanted"));
  }

  /** Sets whether steps leave out the events between the layers `a` and the layers `b`. */
  setLayersMuted(a: number, b: number, muted: boolean): void {
    core.call("set_layers_muted", (out) =>
      this.store.handle.write(out).bits(a, "the layers").bits(b, "the layers").flag(muted, "muted"),
    );
  }

  /**
   * Keeps the world as it is now, for a rollback. It holds the bodies, and no copy of their data.
   *
   * @param into An earlier snapshot of this world to overwrite, which allocates nothing.
   */
  snapshot(into = new Snapshot(this.store)): Snapshot {
    this.#check(into).copy(this.store);
    return into;
  }

  /** Rolls back. Bodies that were removed since are in the world again, and newer ones are gone. */
  restore(snapshot: Snapshot): void {
    this.store.copy(this.#check(snapshot));
  }

  #check(snapshot: Snapshot): Store {
    if (!((snapshot as unknown) instanceof Snapshot))
      throw mistyped("the snapshot", "one from `world.snapshot()`", snapshot);
    if (snapshot.of !== this.store) throw new GrazeError("the snapshot is of another world");
    return snapshot.copy;
  }

  /** Another world that continues exactly as this one would. Its bodies have the same slots and data. */
  clone(): World<T> {
    const store = newStore(DEFAULTS);
    core.call("copy_world", writeHandles, store, this.store);
    for (const body of this) store.add(newBody(store, body.entry, body.data));
    for (const body of this.store.departed) store.depart(newBody(store, body.entry, body.data));
    store.steps++;
    return new World(store);
  }

  /**
   * A hash of all that decides the world's future, apart from the bodies' data. Peers compare it to
   * spot a desync. Within one version it is the same on every machine, and in Rust.
   */
  stateHash(): bigint {
    return core.call("state_hash", writeHandle, this.store.handle).long();
  }

  /** The world as bytes, which later versions and other languages load. A body's `key` stands for its data. */
  save(): Uint8Array<ArrayBuffer> {
    return core.call("save", writeHandle, this.store.handle).bytes();
  }

  /**
   * Loads what {@link save} gave, or the postcard bytes of Rust's `World<u64>`.
   *
   * @param attach Gives the data of the body with a key. It is also asked about a removed body whose
   * end event is still to come.
   */
  static load<T = unknown>(bytes: Uint8Array | ArrayBuffer, attach?: (key: number | bigint) => T): World<T> {
    limitNames();
    const store = new Store(new Handle(core.call("load", (out) => out.bytes(bytes, "the saved world"))));
    const body = (entry: Entry): Body => newBody(store, entry, attach?.(entry.key));
    for (const entry of readEntries(core.call("entries", writeHandle, store.handle))) store.add(body(entry));
    for (const entry of readEntries(core.call("departed", writeHandle, store.handle)))
      store.depart(body(entry));
    // Any of them may have been there at the last step.
    store.steps++;
    return new World(store);
  }

  /** Frees it now, which the garbage collector otherwise does between frames. */
  dispose(): void {
    this.store.dispose();
  }
}
