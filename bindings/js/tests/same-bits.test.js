import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { test } from "node:test";
import { capsule, circle, polygon, polyline, rect, Shape, World } from "graze2d";
import { fit, init } from "graze2d/fit";
import { ball, path } from "./common.js";

const built = resolve(process.env.CARGO_TARGET_DIR ?? path("../../target"), "js");
const command = ["run", "--quiet", "--locked", "--package", "reference", "--target-dir", built];
const lines = execFileSync("cargo", command, { cwd: path("wasm"), encoding: "utf8" })
  .trim()
  .split("\n");
const fitted = lines.pop();
const saved = Buffer.from(lines.pop(), "hex");

const bits = (number) => new Uint32Array(Float32Array.of(number).buffer)[0];

/** The game of `wasm/reference/src/main.rs`. */
function play() {
  const world = new World({ wrap: { x: 512 } });
  world.setPartEvents(true);
  world.setLayersMuted(4, 4, true);

  const block = new Shape(rect([0, 0], [16, 16], { conveyor: [0.25, 0] }));
  const ramp = new Shape(polygon([0, 16, 16, 0, 16, 16], { name: "ramp" }));
  const cells = Array.from({ length: 64 }, (_, cell) => (cell >= 32 ? 0 : cell === 6 ? 1 : -1));
  const map = { width: 32, height: 2, cellSize: 16, shapes: [block, ramp], tiles: cells };
  const tiles = world.insertTiles(map, { key: 100, at: [0, 200], layers: 1 });
  const ground = { width: 128, height: 64, shape: new Shape(circle([64, 64], 50)) };
  const hill = world.insertTerrain(ground, { key: 2n ** 64n - 1n, at: [300, 120], layers: 1 });

  const ship = new Shape([
    polygon([-10, -8, 14, 0, -10, 8], { name: "hull", holes: [[-6, -2, 0, 0, -6, 2]] }),
    polyline([-10, 0, -18, 3], { radius: 0.5, name: "mast" }),
    circle([0, 0], 15, { sensor: true, mask: 1 }),
  ]);
  const ships = Array.from({ length: 12 }, (_, key) =>
    world.insert(ship, {
      key,
      at: [40 * key, 60 + 5 * key],
      angle: key,
      flip: key % 2 === 1,
      scale: 1.25,
      layers: 2,
    }),
  );
  const hero = world.insert(new Shape(capsule([0, -4], [0, 4], 4)), { key: 200, at: [20, 190], group: 7 });
  const round = ball(5);
  const horde = Array.from({ length: 8 }, (_, index) =>
    world.insert(round, { key: 300 + index, at: [200 + 3 * index, 205], layers: 4 }),
  );

  const changes = {
    10: () => ships[0].setPartEnabled("mast", false),
    20: () => tiles.setTile([7, 0], { index: 1, flipX: true }),
    30: () => ships[1].reshapeLine("mast", [0, 0, -30, 9], 1),
    40: () => world.moveMany(ships.slice(0, 2), { positions: [500, 50, 8, 52], angles: [1, 2] }),
    50: () => world.remove(ships.splice(3, 1)[0]),
    60: () => (ships[2].oneWay = [0, -1]),
  };
  let fall = 0;
  const played = Array.from({ length: 90 }, (_, frame) => {
    ships.forEach((body, index) => body.moveBy({ by: [index - 5.5, 0.5], turn: 0.125 }));
    (changes[frame] ?? (() => hill.carve(round.at([310 + frame, 150]))))();
    fall = hero.slide([2, fall + 0.5], { up: [0, -1], snap: 4, step: 3 }).nextMove.y;
    world.separate(horde, { moves: horde.map(() => [-1, 0.5]), share: 0.75 });

    const positions = Array.from({ length: 50 }, (_, index) => [10 * index, frame]);
    const hits = [...world.castBullets({ positions, moves: positions.map(() => [30, 150]), radius: 1 })];
    const events = world.step();
    return [
      ...hits.map(({ bullet, body, part, t, point }) =>
        [bullet, body.key, part, bits(t), bits(point.x), bits(point.y)].join(":"),
      ),
      ...[...events].map(({ phase, a, b }) => [phase === "begin" ? "Begin" : "End", a.key, b.key].join(":")),
      events.parts.length,
      world.stateHash(),
    ].join(" ");
  });
  return { world, played };
}

test("a scripted game has Rust's hits, events and state hash in every frame, and saves the same bytes", () => {
  const { world, played } = play();
  assert.ok(lines.filter((line) => line.includes("Begin")).length > 20, "the game has events");
  assert.deepEqual(played, lines);
  assert.deepEqual(Buffer.from(world.save()), saved);
});

test("a world that Rust saved loads with its keys and its kinds of body", () => {
  const world = World.load(saved, (key) => `key ${key}`);
  assert.equal(String(world.stateHash()), lines.at(-1).split(" ").at(-1));
  const [tiles, hill, ship] = world;
  assert.deepEqual([tiles.data, hill.key, ship.key], ["key 100", 2n ** 64n - 1n, 0]);
  assert.equal(tiles.getTile([7, 0]).flipX, true);
  assert.deepEqual([hill.isSolid([64, 30]), hill.isSolid([64, 60])], [false, true]);
  assert.equal(ship.shape.parts[1].name, "mast");
});

test("the fitter gives Rust's shapes", async () => {
  await init();
  const data = new Uint8Array(4 * 40 * 30).map((_, at) => {
    const [x, y] = [(at >> 2) % 40, Math.floor((at >> 2) / 40)];
    const level = x * x + 2 * y * y + x * y - 20 * x;
    return level >= 60 && level < 500 ? 255 : 0;
  });
  const world = new World();
  for (const options of [{}, { circles: 3 }, { capsules: 2 }])
    world.insert(fit({ width: 40, height: 30, data }, options).shape);
  assert.ok([...world].every((body) => body.shape.parts.length > 0));
  assert.equal(String(world.stateHash()), fitted);
});
