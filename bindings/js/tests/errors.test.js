import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import * as graze from "graze2d";
import { ball, box, path, seeded, v } from "./common.js";

const { circle, GrazeError, polygon, rect, Shape, World } = graze;

function scene() {
  const world = new World();
  const body = world.insert(new Shape(graze.capsule([0, 0], [1, 0], 2, { name: "hull" })), { data: "body" });
  const gone = world.insert(ball(1));
  world.remove(gone);
  const map = world.insertTiles({ width: 2, height: 2, cellSize: 8, shapes: [box(4)], tiles: [0, 0, -1, 0] });
  const ground = world.insertTerrain({ width: 16, height: 16, shape: box(8) });
  return { world, body, gone, map, ground };
}

test("bad input is an error that names the cause, and the world is as it was", () => {
  const { world, body, gone, map, ground } = scene();
  const stranger = new World().insert(ball(1));
  const [saved, disposed] = [world.save(), ball(1)];
  disposed.dispose();
  const refused = [
    [
      () => new Shape([circle([0, 0], 1), polygon([0, 0, 4, 4, 4, 0, 0, 4])]),
      GrazeError,
      /^part 1, at .*rings cross/,
    ],
    [() => new Shape(circle([0, 0], -1)), GrazeError, /radius must be finite, not negative/],
    [() => new Shape(circle([0, 0])), TypeError, /^part 0: the radius must be a number, not undefined/],
    [() => new Shape(circle(0, 0, 8)), TypeError, /options must be an object, not 8/],
    [() => new Shape(rect([0, 0], [1, 1], { nmae: "a" })), TypeError, /unknown key "nmae" in a rect/],
    [() => new Shape({ type: "box" }), TypeError, /the type must be one of "circle"/],
    [() => new Shape(polygon([0, 0, 4, 0, 4])), RangeError, /5 numbers/],
    [() => world.insert(circle([0, 0], 1)), TypeError, /must be a Shape/],
    [() => ball(1).at(undefined), TypeError, /the position must be .*, not undefined/],
    [() => world.insert(disposed), GrazeError, /the shape was released/],
    [() => world.insert(ball(1), { x: 5, y: 5 }), TypeError, /unknown key "x".*the keys are at, angle/],
    [() => world.insert(ball(1), { layers: 0.5 }), RangeError, /the layers must be a whole number/],
    [() => world.insert(ball(1), { key: -1 }), RangeError, /the key/],
    [() => world.insert(ball(1), { scale: 0 }), GrazeError, /scale/],
    [() => body.moveTo([NaN, 0]), GrazeError, /^the position must be .*, not NaN$/],
    [() => body.moveTo([1e39, 0]), GrazeError, /position/],
    [() => body.moveTo(3, 4), TypeError, /the position must be \{x, y\} or \[x, y\], not 3/],
    [() => body.moveTo({ x: "3", y: 4 }), TypeError, /the x of the position must be a number, not "3"/],
    [() => body.moveBy({ x: 1, y: 1, turn: 1 }), TypeError, /unknown key "x" in a motion/],
    [() => body.place({ x: 1, y: 1, angle: 90 }), TypeError, /unknown key "x" in a pose/],
    [() => body.setPartEnabled("hul", false), GrazeError, /no part of that name/],
    [() => gone.position, GrazeError, /^body 1v0 was removed, or belongs to another world$/],
    [() => world.remove(gone), GrazeError, /was removed/],
    [() => world.remove(stranger), GrazeError, /another world/],
    [() => world.inShape(stranger), GrazeError, /another world/],
    [() => world.remove(body.data), TypeError, /must be a body/],
    [() => world.placeMany([body, stranger], { positions: [1, 1, 2, 2] }), GrazeError, /another world/],
    [
      () => world.placeMany([body, map], { positions: [1, 1, 2, 2], angles: [1, 1] }),
      GrazeError,
      /cannot turn/,
    ],
    [
      () => world.placeMany([body, map], { positions: [1, 1], angles: [0, 0] }),
      GrazeError,
      /1 positions for 2 bodies/,
    ],
    [() => world.moveMany([body, map], { positions: [1, 1, NaN, 2] }), GrazeError, /NaN/],
    [() => world.readPoses([body], { positions: new Float32Array(1) }), RangeError, /room for 2/],
    [() => world.castBullets({ positions: [0, 0], moves: [] }), GrazeError, /moves/],
    [() => world.castBullets({ positions: [0, 0], count: 2 }), RangeError, /the count/],
    [() => world.castBullets({ positions: [0, null] }), TypeError, /not null/],
    [() => world.castPool({ positions: [0, 0], radius: [] }), GrazeError, /0 radii for 1 bullets/],
    [() => world.step(1 / 60), TypeError, /new Events\(\)/],
    [() => world.ray([0, 0], [1, 1], { range: 5 }), TypeError, /unknown key "range"/],
    [() => world.ray([0, 0], [1, 1], { ignore: body.data }), TypeError, /must be a body/],
    [() => world.separate([body, body]), GrazeError, /listed twice/],
    [() => map.setTile([2, 0], 0), GrazeError, /outside the tile map/],
    [() => map.setTile([0, 0], 1), GrazeError, /no shape 1/],
    [() => map.shape, GrazeError, /tile map/],
    [
      () => world.insertTiles({ width: 2, height: 2, cellSize: 8, shapes: [], tiles: [-1] }),
      GrazeError,
      /1 tiles for 4 cells/,
    ],
    [
      () => world.insertTerrain({ image: { width: 2, height: 2, data: new Uint8Array(5) } }),
      RangeError,
      /16 or 4 bytes, not 5/,
    ],
    [() => ground.readAlpha({ x: 9, y: 0, width: 9, height: 1 }), RangeError, /within 16×16/],
    [() => World.load(saved.subarray(0, 40)), GrazeError, /cut short/],
    [() => World.load(Uint8Array.of(...saved, 0)), GrazeError, /other bytes follow/],
    [() => World.load(Uint8Array.of(99, ...saved.subarray(1))), GrazeError, /later version/],
    [() => World.load([...saved]), TypeError, /Uint8Array/],
  ];
  for (const [call, kind, message] of refused) {
    assert.throws(call, (error) => error instanceof kind && message.test(error.message), String(call));
    assert.deepEqual([world.save(), world.size], [saved, 3], String(call));
  }
});

test("a world that was disposed is an error to use, and its results stay", () => {
  const { world, body } = scene();
  const [hit] = world.castBullets({ positions: [0, 0] });
  world.dispose();
  world.dispose();
  new World().insert(ball(1));
  for (const call of [() => world.step(), () => world.insert(ball(1)), () => body.moveBy([1, 0])]) {
    assert.throws(call, { name: "GrazeError", message: /the world was released/ });
  }
  assert.deepEqual([hit.body.data, body.exists], ["body", false]);
});

test("no junk, to any function or method, traps the module or changes the world on an error", () => {
  const random = seeded(7);
  const pick = (list) => list[Math.floor(random(0, list.length))];
  let [passed, failed] = [0, 0];
  for (let round = 0; round < 300; round++) {
    const { world, body, gone, map, ground } = scene();
    const plain = [
      undefined,
      null,
      true,
      0,
      -1,
      2,
      0.5,
      NaN,
      Infinity,
      2 ** 32,
      1e30,
      5n,
      "",
      "hull",
      () => true,
      Symbol.iterator,
    ];
    const things = [
      body,
      gone,
      map,
      ground,
      world,
      ball(3),
      box(2).at([4, 4]),
      [body],
      [body, map],
      [],
      {},
      v(3, 4),
      [1, 2],
      [1, 2, 3, 4],
    ];
    const arrays = [
      new Float32Array(2),
      new Float32Array(4),
      new Uint8Array(7),
      new BigInt64Array(2),
      new DataView(new ArrayBuffer(8)),
      [v(1, 1), null],
    ];
    const keys = [
      "at",
      "positions",
      "moves",
      "count",
      "radius",
      "mask",
      "ignore",
      "only",
      "shape",
      "image",
      "width",
      "height",
      "angles",
      "up",
      "active",
    ];
    const junk = (depth = 0) => {
      if (depth > 1 || random(0, 1) < 0.75) return pick(pick([plain, things, things, arrays]));
      return Object.fromEntries(Array.from({ length: pick([1, 2, 3]) }, () => [pick(keys), junk(depth + 1)]));
    };
    const calls = Object.entries(graze)
      .filter(([name]) => /^[a-z]/.test(name) && name !== "init")
      .map(([, call]) => call);
    for (const owner of [world, body, map, ground, ball(1)]) {
      for (
        let kind = Object.getPrototypeOf(owner);
        kind !== Object.prototype;
        kind = Object.getPrototypeOf(kind)
      ) {
        for (const [name, { value, set }] of Object.entries(Object.getOwnPropertyDescriptors(kind))) {
          if (!["constructor", "dispose", "write", "clear"].includes(name) && (value ?? set))
            calls.push((value ?? set).bind(owner));
        }
      }
    }
    calls.push(
      World.load,
      (parts) => new Shape(parts),
      (options) => new World(options),
    );
    for (const call of calls) {
      const before = world.stateHash();
      try {
        call(...Array.from({ length: pick([1, 2, 2, 3, 4]) }, () => junk()));
        passed++;
      } catch (error) {
        assert.ok(
          [GrazeError, TypeError, RangeError].includes(error.constructor),
          `${call.name}: ${error.stack}`,
        );
        assert.equal(world.stateHash(), before, call.name);
        failed++;
      }
    }
  }
  assert.ok(passed > 2000 && failed > 2000, `${passed} calls passed, and ${failed} failed`);
});

test("a damaged saved world loads or is refused", () => {
  const saved = scene().world.save();
  let refused = 0;
  for (let at = 0; at < saved.length; at++) {
    for (const value of [0, 1, 0x7f, 0xff]) {
      try {
        World.load(saved.with(at, value)).step();
      } catch (error) {
        assert.ok(error instanceof GrazeError, error.stack);
        refused++;
      }
    }
  }
  assert.ok(refused > saved.length);
});

test("a getter in an argument may itself call the library, or throw", () => {
  const { world, body } = scene();
  body.placeAt([50, 60]);
  const large = new Float32Array(4e6);
  const hero = {
    get x() {
      assert.throws(() => body.moveTo(null));
      world.castBullets({ positions: large, mask: 0 });
      return body.position.x;
    },
    y: 90,
  };
  assert.equal(world.ray([50, 30], hero).t, Math.fround(28 / 60));
});

/** What a program prints in a node of its own. */
function printed(program, ...flags) {
  return spawnSync(process.execPath, [...flags, "--input-type=module", "--eval", program], {
    cwd: path("."),
    encoding: "utf8",
  }).stdout;
}

test("a loop that never yields has room if it disposes, and otherwise is told why it stopped", () => {
  const program = `
    import { circle, init, Shape } from "graze2d";
    await init();
    for (let made = 0; made < 1e5; made++) new Shape(circle([0, 0], 1)).dispose();
    console.log("disposed");
    try { for (let made = 0; made < 1e5; made++) new Shape(circle([0, 0], 1)); } catch (error) { console.log(error.message); }`;
  assert.match(
    printed(program, "--wasm-max-mem-pages=300"),
    /^disposed\ngraze2d has stopped.* out of memory at \d+ MB/,
  );
});

test("a call before `init`, and a wasm file that does not load, say so", () => {
  const program = `
    import { init, World } from "graze2d";
    try { new World(); } catch (error) { console.log(error.message); }
    await init({ wasm: new Uint8Array(8) }).catch((error) => console.log(error.message));
    await Promise.all([init(), init()]);
    console.log(new World().size);`;
  assert.match(
    printed(program),
    /^first `await init\(\)`.*\ngraze2d could not load its wasm: CompileError.*\n0\n$/,
  );
});
