import { checkKeys, DEFAULTS, keys, mistyped } from "../bridge/checks.js";
import { Handle } from "../bridge/handle.js";
import type { Reader } from "../bridge/reader.js";
import type { Writer } from "../bridge/writer.js";
import { core } from "../core.js";
import { checkList } from "../results/list.js";
import { PartPairs } from "../results/lists.js";
import { bodyContact, bodyOverlap, Records } from "../results/records.js";
import type { BodyContact, BodyOverlap } from "../results/types.js";
import { ORIGIN, POSE, POSE_KEYS, type Posed, writeMotion, writePose, writePosed } from "../shapes/poses.js";
import { Shape } from "../shapes/shape.js";
import type { Motion, Point, Points, Pose, Vec2 } from "../types.js";
import { type Slid, slide, type SlideOptions } from "./slide.js";
import { type Entry, Member, type Store } from "./store.js";

/** A new body's pose and settings. */
export interface BodyOptions<T = unknown> extends Pose {
  /** The game's own object, or anything else. */
  data?: T;
  /** The number that stands for `data` in a saved world. By default no other body has it. */
  key?: number | bigint;
  /** The layers that it is on, as 32 bits; by default all. */
  layers?: number;
  /** The layers of the bodies that it meets; by default all. Each mask must have a layer of the other. */
  mask?: number;
  /** Bodies of one group never meet each other. Group 0 is none. */
  group?: number;
  /** Whether it is only reported, and blocks no slide and stops no bullet. */
  sensor?: boolean;
  /** Whether it has no events. */
  muted?: boolean;
  /** Whether it is a character before its first slide. Characters never crush each other. */
  character?: boolean;
  /** If given, it blocks a slide only on the surfaces that face along this direction. */
  oneWay?: Point | null;
  /** How far its surface carries a character in a step. */
  conveyor?: Point;
}

const BODY_KEYS = keys("a body's options", [
  ...POSE,
  ...["data", "key", "layers", "mask", "group", "sensor", "muted", "character", "oneWay", "conveyor"],
]);

export function writeBodyOptions(out: Writer, options: BodyOptions): Writer {
  checkKeys(options, BODY_KEYS);
  const { key } = options;
  if (out.has(key)) {
    if (typeof key !== "bigint" && !Number.isSafeInteger(key))
      throw mistyped("the key", "a whole number", key);
    if (key < 0 || key >= 2 ** 64) throw new RangeError(`the key must be from 0 to 2⁶⁴ - 1, not ${key}`);
    out.word(Number(BigInt(key) & 0xffffffffn)).word(Number(BigInt(key) >> 32n));
  }
  writePose(out, options)
    .bits(options.layers ?? -1, "the layers")
    .bits(options.mask ?? -1, "the mask");
  out.integer(options.group ?? 0, "the group").flag(options.sensor ?? false, "sensor");
  out.flag(options.muted ?? false, "muted").flag(options.character ?? false, "character");
  return out.optionalPoint(options.oneWay, "oneWay").point(options.conveyor ?? ORIGIN, "conveyor");
}

export const writeBody = (out: Writer, body: Member): Writer => body.write(out);
const writePosition = (out: Writer, body: Member, position: Point): Writer =>
  body.write(out).point(position, "the position");
const writeAngle = (out: Writer, body: Member, angle: number): Writer =>
  body.write(out).float(angle, "the angle");
const writeMove = (out: Writer, body: Member, motion: Motion): Writer => writeMotion(body.write(out), motion);
const writePlace = (out: Writer, body: Member, pose: Pose): Writer => writePose(body.write(out), pose);

function writePart(out: Writer, body: Member, part: string | number): Writer {
  body.write(out);
  return typeof part === "string"
    ? out.word(1).text(part, "the part")
    : out.word(0).integer(part, "the part's index");
}

/** In the order of the flat layer's `Setting`. */
const SETTINGS = [
  "shape",
  "scale",
  "flip",
  "layers",
  "mask",
  "group",
  "sensor",
  "muted",
  "character",
  "oneWay",
  "conveyor",
] as const;

/**
 * Something in a {@link World}, from {@link World.insert}.
 *
 * Moving or turning it gives it a *motion*, which bullets and events sweep along until the frame
 * ends, so nothing fast is missed. Placing it is a teleport.
 */
export class Body<out T = unknown> extends Member {
  /** The game's own object. */
  data: T;
  #shape: Shape | undefined;

  /** @internal */
  constructor(store: Store, entry: Entry, data: T, shape?: Shape) {
    super(store, entry);
    this.data = data;
    this.#shape = shape;
  }

  /** Moves it to a position, and keeps its angle. In a wrapped world it goes the shortest way. */
  moveTo(position: Point): this {
    core.call("move_to", writePosition, this, position);
    return this;
  }

  /** Turns it the shorter way to an angle, in radians. */
  turnTo(angle: number): this {
    core.call("turn_to", writeAngle, this, angle);
    return this;
  }

  /** Moves it by a vector, or with `{ by, turn }` turns it too. */
  moveBy(motion: Motion): this {
    core.call("move_by", writeMove, this, motion);
    return this;
  }

  /** Teleports it to a position, and keeps its angle, scale and flip. */
  placeAt(position: Point): this {
    core.call("place_at", writePosition, this, position);
    return this;
  }

  /** Teleports it to a pose. What the pose leaves out stays as it is. */
  place(pose: Pose): this {
    checkKeys(pose, POSE_KEYS);
    const now = this.pose;
    const { at = now.at, angle = now.angle, scale = now.scale, flip = now.flip } = pose;
    core.call("place", writePlace, this, { at, angle, scale, flip });
    return this;
  }

  /**
   * Moves it as far as it can go, and then along what it meets: the character controller.
   *
   * It is first freed if it starts in a solid. Move the platforms first, and then slide each
   * character once a frame, even if it stands still.
   */
  slide(by: Point, options: SlideOptions<T> = DEFAULTS): Slid<T> {
    const slid = slide(this.store, this, by, options);
    core.call("apply_slide", writeBody, this);
    return slid;
  }

  /** A copy of where it is now. */
  get pose(): {
    readonly at: Readonly<Vec2>;
    readonly angle: number;
    readonly scale: number;
    readonly flip: boolean;
  } {
    const reply = core.call("pose", writeBody, this);
    // A write to the copy would move nothing, so it is an error.
    return Object.freeze({
      at: Object.freeze(reply.vector()),
      angle: reply.float(),
      scale: reply.float(),
      flip: reply.flag(),
    });
  }

  /** A copy of its position. To change that, call {@link moveTo} or {@link placeAt}. */
  get position(): Readonly<Vec2> {
    return this.pose.at;
  }

  /** In radians. To change it, call {@link turnTo} or {@link place}. */
  get angle(): number {
    return this.pose.angle;
  }

  /** Its motion since the frame began, or since it was inserted or placed. */
  get motion(): { by: Vec2; turn: number } {
    const reply = core.call("motion", writeBody, this);
    return { by: reply.vector(), turn: reply.float() };
  }

  /** Set it for the next frame of an animation. A tile map or a terrain has none, and throws. */
  get shape(): Shape {
    const known = this.#shape;
    const reply = core.call("shape", (out) => this.write(out).has(known) && Shape.write(out, known));
    // A rollback or `reshapeLine` may have given it another.
    if (reply.flag()) this.#shape = new Shape(new Handle(reply));
    return this.#shape as Shape;
  }
  set shape(shape: Shape) {
    this.#set("shape", (out) => Shape.write(out, shape));
    this.#shape = shape;
  }

  /** It must be positive, and applies to radii too. */
  get scale(): number {
    return this.pose.scale;
  }
  set scale(scale: number) {
    this.#set("scale", (out) => out.float(scale, "the scale"));
  }

  /** Whether its x becomes -x, so that it faces the other way. */
  get flip(): boolean {
    return this.pose.flip;
  }
  set flip(flip: boolean) {
    this.#set("flip", (out) => out.flag(flip, "flip"));
  }

  /** {@inheritDoc BodyOptions.layers} */
  get layers(): number {
    return this.#trait(0).word();
  }
  set layers(layers: number) {
    this.#set("layers", (out) => out.bits(layers, "the layers"));
  }

  /** {@inheritDoc BodyOptions.mask} */
  get mask(): number {
    return this.#trait(1).word();
  }
  set mask(mask: number) {
    this.#set("mask", (out) => out.bits(mask, "the mask"));
  }

  /** {@inheritDoc BodyOptions.group} */
  get group(): number {
    return this.#trait(2).word();
  }
  set group(group: number) {
    this.#set("group", (out) => out.integer(group, "the group"));
  }

  /** {@inheritDoc BodyOptions.sensor} */
  get sensor(): boolean {
    return this.#trait(3).flag();
  }
  set sensor(sensor: boolean) {
    this.#set("sensor", (out) => out.flag(sensor, "sensor"));
  }

  /** {@inheritDoc BodyOptions.muted} */
  get muted(): boolean {
    return this.#trait(4).flag();
  }
  set muted(muted: boolean) {
    this.#set("muted", (out) => out.flag(muted, "muted"));
  }

  /** Whether it has slid, or was marked as a character. */
  get character(): boolean {
    return this.#trait(5).flag();
  }
  set character(character: boolean) {
    this.#set("character", (out) => out.flag(character, "character"));
  }

  /** {@inheritDoc BodyOptions.oneWay} */
  get oneWay(): Vec2 | null {
    return this.#trait(6).direction();
  }
  set oneWay(direction: Point | null) {
    this.#set("oneWay", (out) => out.optionalPoint(direction, "oneWay"));
  }

  /** {@inheritDoc BodyOptions.conveyor} */
  get conveyor(): Vec2 {
    return this.#trait(8).vector();
  }
  set conveyor(by: Point) {
    this.#set("conveyor", (out) => out.point(by, "conveyor"));
  }

  /** A reader at this word of the flat layer's `Traits`. */
  #trait(word: number): Reader {
    const reply = core.call("traits", writeBody, this);
    reply.at += word;
    return reply;
  }

  #set(setting: (typeof SETTINGS)[number], write: (out: Writer) => Writer): void {
    core.call("set", (out) => write(this.write(out).word(SETTINGS.indexOf(setting))));
  }

  /** Switches a part off or on, by name or by index. The switch stays with the name across changes of shape. */
  setPartEnabled(part: string | number, enabled: boolean): void {
    core.call("set_part_enabled", (out) => writePart(out, this, part).flag(enabled, "enabled"));
  }

  /** As {@link setPartEnabled}, for a name that only a later frame of its animation has. */
  presetPartEnabled(part: string | number, enabled: boolean): void {
    core.call("preset_part_enabled", (out) => writePart(out, this, part).flag(enabled, "enabled"));
  }

  isPartEnabled(part: string | number): boolean {
    return core.call("is_part_enabled", writePart, this, part).flag();
  }

  /** Gives a capsule or a polyline of this body new points and a new radius, as for a laser that grows. */
  reshapeLine(part: string | number, points: Points, radius: number): void {
    core.call("reshape_line", (out) =>
      writePart(out, this, part).points(points, "the points").float(radius, "the radius"),
    );
  }

  /** The bodies that it interacts with and overlaps now, by slot. */
  overlaps(): BodyOverlap<T>[] {
    return new Records(core.call("overlaps_of", writeBody, this), this.store).all<BodyOverlap<T>>(
      bodyOverlap,
    );
  }

  /** The way out of each solid body that it interacts with and overlaps now, by slot. */
  contacts(): BodyContact<T>[] {
    return new Records(core.call("contacts_of", writeBody, this), this.store).all<BodyContact<T>>(
      bodyContact,
    );
  }

  /** Its parts that overlap those of other bodies now. It is `a` in each pair. */
  partPairs(out = new PartPairs<T>()): PartPairs<T> {
    checkList(out, PartPairs, "PartPairs");
    return out.read(core.call("part_pairs_of", writeBody, this), this.store);
  }

  /** Whether it would have room with this shape and pose, as before standing up from a crouch. */
  fits(shape: Posed): boolean {
    return core.call("body_fits", (out) => writePosed(this.write(out), shape, this.store)).flag();
  }
}
