// `npm run bench` times graze2d beside other libraries, and checks that their hits agree.
//
// The contenders take turns on each frame. After the warm-up, each library goes on with the usage
// that was fastest in its second half, or with `--verbose` with all. A figure is the mean of the
// timed frames. `--check` runs three frames, for the agreement alone.

import { parseArgs } from "node:util";
import * as check2d from "./check2d.js";
import * as flatbush from "./flatbush.js";
import * as graze2d from "./graze2d.js";
import * as rapier from "./rapier.js";
import { Hits, Stars, Storm } from "./scenes.js";

/** @import { Contender } from "./scenes.js" */

const { values: flags } = parseArgs({
  options: { check: { type: "boolean" }, verbose: { type: "boolean" } },
});
const [WARM_UP, TIMED] = flags.check ? [0, 3] : [100, 200];
/** Contenders may differ on a hit whose gap or depth is less than this. */
const GRAZE = 0.02;

/** @type {(scene: Storm | Stars, hits: Hits) => Map<number, [number, number]>} */
function byKey(scene, { numbers, length }) {
  const found = new Map();
  for (let at = 0; at < length; at += 2)
    found.set(scene.keyOf(numbers[at], numbers[at + 1]), [numbers[at], numbers[at + 1]]);
  return found;
}

/**
 * The hits that one has and the other lacks, and that are no graze.
 * @type {(scene: Storm | Stars, one: ReturnType<typeof byKey>, other: ReturnType<typeof byKey>) => string[]}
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

/** @type {<E extends { library: string, milliseconds: number }>(entries: E[]) => E[]} */
function fastestUsages(entries) {
  return entries.filter(
    (entry) => !entries.some((it) => it.library === entry.library && it.milliseconds < entry.milliseconds),
  );
}

/** @type {(name: string, scene: Storm | Stars, contenders: Contender[]) => void} */
function race(name, scene, contenders) {
  let entries = contenders.map((contender) => ({ ...contender, hits: new Hits(), milliseconds: 0 }));
  const [ours] = entries;
  let count = 0;
  for (let frame = -WARM_UP; frame < TIMED; frame++) {
    if (frame === 0 && !flags.check) entries = flags.verbose ? entries : fastestUsages(entries);
    if (frame === 0 || frame === -WARM_UP / 2) for (const entry of entries) entry.milliseconds = 0;
    scene.advance();
    for (const entry of entries) {
      entry.hits.length = 0;
      const start = performance.now();
      entry.frame(entry.hits);
      entry.milliseconds += (performance.now() - start) / TIMED;
    }
    const expected = byKey(scene, ours.hits);
    for (const { library, usage, hits } of entries.slice(1)) {
      const found = byKey(scene, hits);
      const [first] = [...differences(scene, expected, found), ...differences(scene, found, expected)];
      if (first)
        throw new Error(`${name}, frame ${frame}: ${library} (${usage}) and graze2d differ on ${first}`);
    }
    if (frame >= 0) count += expected.size / TIMED;
  }

  console.log(`${name}: all agree on ${Math.round(count)} hits a frame`);
  if (flags.check) return;
  for (const { library, usage, milliseconds } of entries.sort((a, b) => a.milliseconds - b.milliseconds)) {
    const ratio = (milliseconds / ours.milliseconds).toFixed(1);
    console.log(
      `  ${library.padEnd(9)} ${milliseconds.toFixed(3).padStart(7)} ms ${ratio.padStart(6)}×  ${usage}`,
    );
  }
}

const libraries = [graze2d, flatbush, check2d, rapier];
const storm = new Storm();
race(
  "bullets-10k",
  storm,
  libraries.flatMap((library) => library.storm(storm)),
);
const stars = new Stars();
race(
  "concave",
  stars,
  libraries.flatMap((library) => library.stars(stars)),
);
