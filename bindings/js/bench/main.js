// `npm run bench` times graze2d beside other libraries, and checks that their hits agree.
//
// Each contender has its own copy of a scene, and they take turns to play a few frames of it. After
// the warm-up, each library goes on with the usage that was fastest in its second half, or with
// `--verbose` with all. `--check` plays one short turn, for the agreement alone.

import { parseArgs } from "node:util";
import * as check2d from "./check2d.js";
import * as flatbush from "./flatbush.js";
import * as graze2d from "./graze2d.js";
import * as rapier from "./rapier.js";
import { Hits, Stars, Storm } from "./scenes.js";

/** @import { Contender, Frame } from "./scenes.js" */
/** @typedef {Storm | Stars} Scene */
/** @typedef {Map<number, [number, number]>} Found A frame's hits, by what another must also have found. */

const { values: flags } = parseArgs({
  options: { check: { type: "boolean" }, verbose: { type: "boolean" } },
});
const [WARM_UP_TURNS, TIMED_TURNS, FRAMES] = flags.check ? [0, 1, 3] : [10, 30, 10];
/** Contenders may differ on a hit whose gap or depth is less than this. */
const GRAZE = 0.02;

/** A contender and its times, in milliseconds. */
class Entry {
  hits = Array.from({ length: FRAMES }, () => new Hits());
  all = 0;
  /** Of the first frame of each turn, which finds the caches used by the others. */
  first = 0;

  /**
   * @param {{ library: string, usage: string }} contender
   * @param {Scene} scene
   * @param {Frame} frame
   */
  constructor(contender, scene, frame) {
    this.contender = contender;
    this.scene = scene;
    this.frame = frame;
  }

  playTurn() {
    for (const [frame, hits] of this.hits.entries()) {
      this.scene.advance();
      hits.length = 0;
      const start = performance.now();
      this.frame(hits);
      const time = performance.now() - start;
      this.all += time / (TIMED_TURNS * FRAMES);
      if (frame === 0) this.first += time / TIMED_TURNS;
    }
  }

  /** @type {(frame: number) => Found} */
  found(frame) {
    const [{ numbers, length }, found] = [this.hits[frame], new Map()];
    for (let at = 0; at < length; at += 2)
      found.set(this.scene.keyOf(numbers[at], numbers[at + 1]), [numbers[at], numbers[at + 1]]);
    return found;
  }
}

/**
 * The hits that one has and the other lacks, and that are no graze.
 * @type {(scene: Scene, one: Found, other: Found) => string[]}
 */
function differences(scene, one, other) {
  return [...one].flatMap(([key, [a, b]]) => {
    const twin = other.get(key);
    if (twin?.includes(a) && twin.includes(b)) return [];
    // Of the ships that a bullet touches, any will do.
    const gap = scene.gap(a, b);
    return (twin ? gap : Math.abs(gap)) < GRAZE ? [] : [`${a} and ${b}, with a gap of ${gap}`];
  });
}

/**
 * Throws unless all found the same in each frame of the last turn, through which it takes `scene`.
 * @type {(scene: Scene, entries: Entry[]) => void}
 */
function compare(scene, [ours, ...peers]) {
  for (let frame = 0; frame < FRAMES; frame++) {
    scene.advance();
    const expected = ours.found(frame);
    for (const peer of peers) {
      const found = peer.found(frame);
      const [first] = [...differences(scene, expected, found), ...differences(scene, found, expected)];
      if (first)
        throw new Error(`${peer.contender.library} (${peer.contender.usage}) and graze2d differ on ${first}`);
    }
  }
}

/** @type {(entries: Entry[]) => Entry[]} */
function fastestUsages(entries) {
  return entries.filter(
    ({ contender, all }) => !entries.some((it) => it.contender.library === contender.library && it.all < all),
  );
}

/**
 * @template {Scene} S
 * @param {string} name
 * @param {new () => S} Kind
 * @param {Contender<S>[]} contenders The first is graze2d.
 */
function race(name, Kind, contenders) {
  let entries = contenders.map((contender) => {
    const scene = new Kind();
    return new Entry(contender, scene, contender.start(scene));
  });
  const [[ours], judge] = [entries, new Kind()];
  for (let turn = -WARM_UP_TURNS; turn < TIMED_TURNS; turn++) {
    if (turn === 0 && !flags.verbose) entries = fastestUsages(entries);
    if (turn === 0 || turn === -WARM_UP_TURNS / 2) for (const entry of entries) entry.all = entry.first = 0;
    for (const entry of entries) entry.playTurn();
    compare(judge, entries);
  }

  console.log(`${name}: all agree, on ${ours.found(0).size} hits in a frame of the last turn`);
  if (flags.check) return;
  console.log(`${"all frames".padStart(30)}${"first of a turn".padStart(20)}`);
  for (const entry of entries.sort((a, b) => a.all - b.all)) {
    const figure = (/** @type {"all" | "first"} */ key) =>
      `${entry[key].toFixed(3)} ms`.padStart(12) + `${(entry[key] / ours[key]).toFixed(1)}×`.padStart(8);
    console.log(
      `  ${entry.contender.library.padEnd(8)}${figure("all")}${figure("first")}  ${entry.contender.usage}`,
    );
  }
}

const libraries = [graze2d, flatbush, check2d, rapier];
race(
  "bullets-10k",
  Storm,
  libraries.flatMap((library) => library.storm),
);
race(
  "concave",
  Stars,
  libraries.flatMap((library) => library.stars),
);
