// Every export, read by its consumer, lies where the collider does to 1% of its area, or says what
// it lost. GRAZE is the command, and GRAZE_SPRITES a folder of art.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { mismatch, regionOf } from "./area.js";
import * as consumers from "./consumers.js";

const work = mkdtempSync(join(tmpdir(), "graze-engines-"));
after(() => rmSync(work, { recursive: true }));

function graze(...args) {
  const { status, stderr } = spawnSync(process.env.GRAZE, args, { cwd: work, encoding: "utf8" });
  assert.equal(status, 0, stderr);
  return stderr;
}

const EXPORTS = [
  ["convex", "convex.json"],
  ["box2d", "box2d.json"],
  ["box2d", "coarse.json", "--pixels-per-meter", "100"],
  ["phaser", "phaser.json"],
  ["tiled", "set.tsx"],
  ["tiled", "set.tsj"],
  ["godot", "scenes"],
];

function check(title, make) {
  test(title, async (t) => {
    const file = `${title}.json`;
    make(file);
    const { frames } = JSON.parse(readFileSync(join(work, file), "utf8"));
    for (const [format, name, ...flags] of EXPORTS) {
      await t.test(name, () => {
        const run = (out, ...more) => graze("export", file, "--to", format, "--out", out, ...flags, ...more);
        run(`${title}-${name}`);
        const regions = consumers[format](join(work, `${title}-${name}`), frames);
        assert.equal(regions.size, frames.length);
        let [worst, told] = [0, 0];
        for (const frame of frames) {
          const share = mismatch(regionOf(frame), regions.get(frame.name));
          worst = Math.max(worst, share);
          if (share > 0.01) {
            const said = run(`one-${name}`, "--frame", frame.name);
            const most = said.includes("a pixel wide") ? Infinity : (said.match(/up to ([\d.]+)%/)?.[1] ?? 0);
            // What is reshaped counts twice here: where it was, and where it is.
            assert(share <= (2 * most) / 100, `${frame.name} is off by ${share}: ${said}`);
            told += 1;
          }
        }
        t.diagnostic(`${title} ${name}: ${told} of ${frames.length} over 1%, the worst by ${(100 * worst).toFixed(2)}%`);
      });
    }
  });
}

for (const [title, ...flags] of [["default"], ["exact", "--exact"], ["circles", "--circles", "5"], ["capsules", "--capsules", "3"]]) {
  check(title, (file) => graze("fit", process.env.GRAZE_SPRITES, "--out", file, ...flags));
}
check("by-hand", (file) => copyFileSync(new URL("../data/every-part.json", import.meta.url), join(work, file)));
