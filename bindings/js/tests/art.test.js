// The fitter and collider files, with the guide's art.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { bounds, contains, GrazeError } from "graze2d";
import * as files from "graze2d/files";
import { fit, fitSheet, init } from "graze2d/fit";
import { PNG } from "pngjs";
import { like, path, v } from "./common.js";

await Promise.all([init(), files.init()]);

const guide = (name) => readFileSync(path(`../../docs/guide/${name}`));
const [moth, ships] = ["moth.png", "ship.png"].map((name) => PNG.sync.read(guide(name)));
const text = guide("colliders.json").toString();
const written = JSON.parse(text);

/** A part as a collider file has it. */
const asWritten = (part) =>
  JSON.parse(JSON.stringify(part, (_, value) => (value?.x === undefined ? value : [value.x, value.y])));

/** An image of `#` for solid, `+` for half clear and `m` for magenta. */
function drawn(...rows) {
  const colours = { ".": [0, 0, 0, 0], "#": [9, 9, 9, 255], "+": [9, 9, 9, 100], m: [255, 0, 254, 255] };
  return {
    width: rows[0].length,
    height: rows.length,
    data: Uint8ClampedArray.from([...rows.join("")].flatMap((pixel) => colours[pixel])),
  };
}

test("the default fit has the match that it says, by a count of points", () => {
  const { shape, pivot, match } = fit(moth);
  let [both, either] = [0, 0];
  for (let y = 0.1; y < 64; y += 0.2) {
    for (let x = 0.1; x < 64; x += 0.2) {
      const isSolid = moth.data[4 * (64 * Math.floor(y) + Math.floor(x)) + 3] >= 128;
      const isIn = contains(shape, [x - 32, y - 32]) !== null;
      both += isSolid && isIn;
      either += isSolid || isIn;
    }
  }
  assert.ok(match >= 0.95);
  like({ match, pivot }, { match: both / either, pivot: v(32, 32) }, 0.003);
});

test("each kind of fit, and the bounds", () => {
  const kinds = (options) =>
    fit(moth, options)
      .shape.parts.map((part) => part.type)
      .join();
  const corners = (options) =>
    fit(moth, options)
      .shape.parts.flatMap((part) => [part.outline, ...(part.holes ?? [])])
      .flat().length;
  assert.equal(kinds({ circles: 3 }), "circle,circle,circle");
  assert.match(kinds({ capsules: 2 }), /capsule/);
  assert.ok(corners({ vertices: 8 }) <= 8 && corners({ match: 0.7 }) < corners({ exact: false }));
  assert.equal(fit(moth, { exact: true }).match, 1);
  assert.deepEqual(
    [{ hull: true }, {}].map((options) => contains(fit(moth, options).shape, [15, 0]) !== null),
    [true, false],
    "the hole",
  );
  const [inside, free, cover] = ["inside", "free", "cover"].map(
    (bound) => fit(moth, { circles: 1, bound }).shape.parts[0].radius,
  );
  assert.ok(inside < free && free < cover);
  assert.notDeepEqual(
    fit(moth, { circles: 2, symmetry: "off" }).shape.parts,
    fit(moth, { circles: 2 }).shape.parts,
  );
});

test("what is solid, the pivot, and the frames of a sheet", () => {
  const box = (image, options) => bounds(fit(image, { exact: true, pivot: [0, 0], ...options }).shape);
  assert.deepEqual(box(drawn("+#.", "+#.")), { min: v(1, 0), max: v(2, 2) });
  assert.deepEqual(box(drawn("+#.", "+#."), { alpha: 100 }), { min: v(0, 0), max: v(2, 2) });
  for (const background of [0xff00fe, "auto"])
    assert.deepEqual(box(drawn("mmm", "m#m", "mmm"), { background }), { min: v(1, 1), max: v(2, 2) });
  assert.equal(box(drawn("..")), null);

  const sheet = drawn("......", ".#..##", ".#....", "......", "....#.", "......");
  const sizes = fitSheet(sheet, { frameWidth: 2, margin: 1, spacing: 1, exact: true }).map(
    ({ shape }) => bounds(shape)?.max ?? null,
  );
  assert.deepEqual(sizes, [v(0, 1), v(1, 0), null, v(0, 0)]);
  const second = fit(ships, { rect: { x: 32, y: 0, width: 32, height: 32 } });
  assert.deepEqual(fitSheet(ships, { frameWidth: 32 })[1].shape.parts, second.shape.parts);
});

test("a bad fit is an error that names the cause", () => {
  assert.throws(() => fit(moth, { circles: 3, hull: true }), /both circles and hull/);
  assert.throws(() => fit(moth, { match: 95 }), GrazeError);
  assert.throws(() => fit(moth, { alpha: 256 }), /from 1 to 255/);
  assert.throws(() => fit(moth, { cirlces: 3 }), /unknown key/);
  assert.throws(() => fit({ width: 64, height: 64, src: "moth.png" }), /getImageData/);
  assert.throws(() => fit(moth, { rect: { x: 60, y: 0, width: 8, height: 8 } }), /within 64×64/);
  for (const options of [{}, { frameWidth: 65 }, { frameWidth: 0.5 }, { frameWidth: 8, spacing: -8 }])
    assert.throws(() => fitSheet(moth, options), RangeError);
});

test("a collider file reads alike from text, and from bytes as people save them", () => {
  const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  for (const file of [
    text,
    windows,
    guide("colliders.json"),
    Uint8Array.from(Buffer.from(windows)).buffer,
    Buffer.from(windows, "utf16le"),
  ]) {
    const { frames } = new files.Colliders(file);
    like(
      frames.map((frame) => frame.shape.parts.map(asWritten)),
      written.frames.map((frame) => frame.parts),
      1e-6,
    );
    like(frames[1], {
      name: "ship_0",
      width: 32,
      height: 32,
      pivot: v(16, 16),
      place: { image: "ship.png", rect: [0, 0, 32, 32] },
    });
  }
});

test("a file's frames, properties and animations", () => {
  const parts = [{ type: "rect", min: [0, 0], max: [4, 1], one_way: [0, -1] }];
  const frames = [
    { name: "a", parts, duration: 50, class: "ledge", properties: { hp: 3, tags: ["x"] } },
    { name: "b", parts },
  ];
  const animations = [
    { name: "blink", frames: [0, 1] },
    { name: "none", frames: [] },
  ];
  const colliders = new files.Colliders(
    JSON.stringify({ format: "graze2d", version: 1, frames, animations }),
  );
  like(colliders.frame("a"), {
    duration: 50,
    class: "ledge",
    properties: { hp: 3, tags: ["x"] },
    place: null,
    shape: { parts: [{ oneWay: v(0, -1) }] },
  });
  assert.deepEqual(colliders.animations[0], {
    name: "blink",
    frames: [0, 1],
    direction: "forward",
    repeat: null,
    durations: [],
  });
  assert.deepEqual(
    [0, 49.9, 50, 150, 150 * 2 ** 30 + 50].map((time) => colliders.frameAt("blink", time).name),
    ["a", "a", "b", "a", "b"],
  );
  assert.equal(colliders.frameAt("none", 0), null);
  assert.throws(() => colliders.frame("c"), /no frame "c"; the file has 2: \["a", "b"\]/);
  assert.throws(() => colliders.frameAt("blink", NaN), /the time/);
  assert.throws(() => new files.Colliders(text.replace('"version": 1', '"version": 9')), /upgrade graze2d/);
  assert.throws(() => new files.Colliders(text.slice(0, 300)), { name: "GrazeError", message: /line \d+/ });
  assert.throws(() => new files.Colliders(written), /Uint8Array/);
});
