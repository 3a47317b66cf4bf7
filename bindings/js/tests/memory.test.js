import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { BulletHits, circle, Events, Pairs, PartPairs, polygon, RayHits, Shape, World } from "graze2d";
import initGlue from "../dist/wasm/core.js";
import { ball, box, seeded } from "./common.js";

setFlagsFromString("--expose-gc");
const gc = runInNewContext("gc");
const { memory } = await initGlue();
const megabytes = () => memory.buffer.byteLength / 1e6;

async function collect() {
  gc();
  await setImmediate();
  await setImmediate();
}

test("the bulk calls make no garbage, and the module's memory stops growing", () => {
  const [world, random] = [new World(), seeded(3)];
  world.setPartEvents(true);
  const numbers = (length, max) => Float32Array.from({ length }, () => random(0, max));
  const shape = new Shape([
    circle([0, 0], 6, { name: "hull" }),
    polygon([4, -2, 14, 0, 4, 2], { name: "gun" }),
  ]);
  const bodies = Array.from({ length: 30 }, () => world.insert(shape));
  const poses = [0, 1].map(() => ({ positions: numbers(60, 100), angles: numbers(30, 6) }));
  const read = { positions: new Float32Array(120), angles: new Float32Array(60) };
  const bullets = { positions: numbers(400, 100), moves: numbers(400, 5), radius: 1.5, ignore: bodies[0] };
  const pool = {
    ...bullets,
    count: 150,
    radius: numbers(200, 2),
    mask: new Uint32Array(200).fill(-1),
    active: new Uint8Array(200).fill(1),
    ignore: Array(200).fill(bodies[0]),
  };
  const [ends, filter, members, crowd] = [
    numbers(200, 100),
    { mask: 1 },
    bodies.slice(0, 8),
    { moves: numbers(16, 1) },
  ];
  const lists = {
    hits: new BulletHits(),
    rays: new RayHits(),
    pairs: new Pairs(),
    parts: new PartPairs(),
    events: new Events(),
  };
  const [snapshot, total] = [world.snapshot(), new Float64Array(1)];
  let results = 0;
  const readAll = (list) => {
    for (let index = 0; index < list.length; index++) total[0] += list.peek(index).point ? 1 : 0;
    results += list.length;
  };
  const play = (frames) => {
    for (let frame = 0; frame < frames; frame++) {
      world.placeMany(bodies, poses[frame % 2]);
      world.moveMany(bodies, poses[frame % 2]);
      world.separate(members, crowd);
      world.readPoses(bodies, read);
      readAll(world.castBullets(bullets, lists.hits));
      readAll(world.castPool(pool, lists.hits));
      readAll(world.rays(ends, filter, lists.rays));
      readAll(world.pairs(lists.pairs));
      readAll(world.partPairs(lists.parts));
      readAll(world.step(lists.events));
      readAll(lists.events.parts);
      world.restore(world.snapshot(snapshot));
    }
  };

  // Until the engine has optimised a function, it boxes numbers there.
  let perFrame = Infinity;
  // An object for each result, or for each call, would be more.
  const LIMIT = 64;
  for (let round = 0; round < 10 && perFrame > LIMIT; round++) {
    play(1000);
    gc();
    play(10);
    const [heap, size] = [process.memoryUsage().heapUsed, megabytes()];
    results = 0;
    play(100);
    const grown = process.memoryUsage().heapUsed - heap;
    // The heap shrinks if there was enough garbage for a collection.
    perFrame = grown < 0 ? Infinity : grown / 100;
    assert.equal(megabytes(), size);
  }
  assert.ok(results / 100 > 200, `${results / 100} results a frame`);
  assert.ok(perFrame <= LIMIT, `${perFrame} bytes a frame`);
});

test("shapes, worlds and snapshots that the game drops are freed, and so are names", async () => {
  const ring = Array.from({ length: 400 }, (_, index) => [Math.cos(index / 64), Math.sin(index / 64)]);
  let serial = 0;
  const churn = async (rounds) => {
    for (let round = 0; round < rounds; round++) {
      for (let index = 0; index < 10; index++) {
        const world = new World();
        world.insert(new Shape(polygon(ring)));
        world.insert(
          new Shape(
            Array.from({ length: 50 }, (_, x) => circle([x, 0], 1, { name: `${serial++}`.padEnd(400) })),
          ),
        );
        const hits = [...world.castBullets({ positions: [-9, 0], moves: [99, 0], piercing: true })];
        assert.equal(hits.at(-1).name.trim(), `${serial - 1}`);
        world.snapshot();
      }
      await collect();
    }
  };
  await churn(20);
  const size = megabytes();
  await churn(60);
  assert.ok(megabytes() < size + 3, `it grew from ${size} to ${megabytes()} MB`);
});

test("a body keeps its world and its shape, and a world that never steps keeps no removed body", async () => {
  const body = new World().insert(ball(2), { at: [5, 0] });
  const world = new World();
  const removed = Array.from({ length: 10 }, () => {
    const shot = world.insert(ball(1));
    world.remove(shot);
    return new WeakRef(shot);
  });
  await setImmediate();
  await collect();
  assert.deepEqual([body.moveBy([1, 0]).position.x, Math.round(body.shape.reach)], [6, 2]);
  assert.deepEqual([removed.filter((shot) => shot.deref()).length, world.size], [0, 0]);
});

test("what the game holds outlasts the growth of the module's memory", () => {
  const world = new World();
  const body = world.insert(box(2, { name: "crate" }));
  const ground = world.insertTerrain({ width: 8, height: 8, shape: box(4) }, { at: [50, 50] });
  const held = () => [
    world.castBullets({ positions: [-9, 0], moves: [9, 0] }),
    world.save(),
    ground.readAlpha(),
  ];
  const [before, size] = [held(), megabytes()];
  world.castBullets({ positions: new Float32Array(2e7).fill(99) });
  assert.ok(megabytes() > size + 50);
  const plain = ([hits, ...bytes]) => [[...hits], ...bytes];
  assert.deepEqual(plain(before), plain(held()));
  assert.equal(before[0].peek(0).body, body);
});
