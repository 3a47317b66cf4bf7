import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { BulletHits, circle, GrazeError, Shape, World } from "graze2d";
import { ball, box, dataOf, like, seeded, v } from "./common.js";

/** Balls of radius 4 along the x axis. */
function row() {
  const world = new World();
  const hero = world.insert(ball(4), { data: "hero", layers: 1 });
  const coin = world.insert(ball(4), { data: "coin", at: [20, 0], layers: 1, sensor: true });
  const bat = world.insert(ball(4, { name: "skin", layers: 8 }), { data: "bat", at: [40, 0], layers: 2 });
  const rat = world.insert(ball(4, { layers: 16 }), { data: "rat", at: [60, 0], layers: 2 });
  return { world, hero, coin, bat, rat };
}

test("rays", () => {
  const { world, hero, coin, bat } = row();
  const along = (filter) => dataOf(world.rayAll([0, 0], [100, 0], filter));
  assert.deepEqual(along(), ["hero", "coin", "bat", "rat"]);
  assert.deepEqual(along({ mask: 2 }), ["bat", "rat"]);
  assert.deepEqual(along({ partMask: 8, solidOnly: true }), ["hero", "bat"]);
  assert.deepEqual(along({ ignore: [hero, coin] }), ["bat", "rat"]);
  const hit = world.ray([0, 0], [100, 0], { ignore: hero, solidOnly: true });
  like(hit, {
    body: bat,
    part: 0,
    name: "skin",
    cell: null,
    offset: v(0, 0),
    sensor: false,
    t: 0.36,
    point: v(36, 0),
    normal: v(-1, 0),
    ownPart: 0,
  });
  like(world.rayLeaving(hit.point, [0, 0]), { body: coin, sensor: true });
  assert.equal(world.ray([0, 9], [100, 9]), null);
  like([...world.rays([0, 9, 100, 9, 40, -8, 40, 8])], [{ ray: 1, body: bat, t: 0.25 }]);
});

test("regions, the nearest bodies, sweeps and pushes", () => {
  const { world, hero, bat, rat } = row();
  assert.deepEqual(dataOf(world.atPoint([44, 0])), ["bat"]);
  assert.deepEqual(dataOf(world.inRect([70, 1], [42, -1])), ["bat", "rat"]);
  assert.deepEqual(dataOf(world.inShape(ball(7).at([30, 0]))), ["coin", "bat"]);
  like(world.nearest([70, 0]), { body: rat, distance: 6, point: v(64, 0) });
  assert.equal(world.nearest([70, 0], { range: 5 }), null);
  like(world.nearestTo(hero, { mask: 2 }), { body: bat, distance: 32 });
  assert.deepEqual(dataOf(world.kNearest([70, 0], 2)), ["rat", "bat"]);
  assert.equal(world.kNearest([70, 0], Infinity).length, 4);

  const probe = new Shape([circle([0, 90], 1), circle([0, 0], 2)]);
  like(world.sweep(probe.at([80, 0]), [-28, 0]), { body: rat, t: 0.5, ownPart: 1 });
  assert.deepEqual(dataOf(world.sweepAll(probe.at([80, 0]), { by: [-60, 0] })), ["rat", "bat", "coin"]);
  like(world.blockingSweep(probe.at([10, 0]), [48, 0]), { body: bat, t: 0.5 });
  like(world.contacts(probe.at([65, 0])), [
    { body: rat, ownPart: 1, push: v(1, 0), depth: 1, normal: v(1, 0), point: v(64, 0), shortest: true },
  ]);
  like(world.pushOut(probe.at([65, 0])), v(1, 0));
  assert.deepEqual(
    [65, 66, 20].map((x) => world.fits(probe.at([x, 0]))),
    [false, true, true],
  );

  hero.placeAt([33, 0]);
  assert.deepEqual(dataOf(hero.overlaps()), ["bat"]);
  like(hero.contacts(), [{ body: bat, push: v(-1, 0) }]);
  assert.deepEqual(
    [2, 4].map((radius) => hero.fits(ball(radius).at([33, 0]))),
    [true, false],
  );
});

test("a game's own test finds what a mask of the same bodies does, and may use the world", () => {
  const [world, random] = [new World(), seeded(1)];
  for (let index = 0; index < 600; index++) {
    world.insert(box(4), { at: [random(0, 400), random(0, 400)], layers: 1 << (index % 30), data: index });
  }
  for (const mask of [0, 1, 0x155, -1]) {
    let asked = 0;
    const only = (body) => (asked++, world.atPoint(body.position).length > 0 && (body.layers & mask) !== 0);
    for (let trial = 0; trial < 10; trial++) {
      const [from, to] = [0, 1].map(() => v(random(0, 400), random(0, 400)));
      const queries = [
        (filter) => world.ray(from, to, filter),
        (filter) => world.nearest(from, filter),
        (filter) => world.kNearest(from, 5, filter),
        (filter) => world.inRect(from, to, filter),
        (filter) => world.slideShape(ball(2).at(from), [30, 20], filter),
        (filter) => [...world.castBullets({ positions: [from, to], moves: [90, 9, -9, 90], ...filter })],
      ];
      for (const query of queries) assert.deepEqual(query({ only }), query({ mask }));
    }
    asked = 0;
    world.nearest([200, 200], { only });
    assert.ok(mask === 0 ? asked === 600 : asked < 300, `${asked} bodies were asked about`);
  }
  const only = () => assert.fail("the game's own error");
  assert.throws(() => world.nearest([0, 0], { only }), /the game's own error/);
  assert.ok(world.nearest([0, 0]));
});

test("bullets meet sensors and then their first solid, or pierce", () => {
  const { world, hero } = row();
  const bullets = {
    positions: Float32Array.of(0, 50, 0, 0, 60, 0),
    moves: Float32Array.of(100, 0, 100, 0, 0, 0),
    radius: 1,
    ignore: hero,
  };
  const struck = (more) =>
    [...world.castBullets({ ...bullets, ...more })].map((hit) => `${hit.bullet} ${hit.body.data}`);
  assert.deepEqual(struck(), ["1 coin", "1 bat", "2 rat"]);
  assert.deepEqual(struck({ count: 2, piercing: true }), ["1 coin", "1 bat", "1 rat"]);
  assert.deepEqual(struck({ moves: undefined }), ["2 rat"]);
  assert.deepEqual(struck({ count: 0 }), []);
  hero.moveTo([0, 100]);
  assert.deepEqual(struck({ moves: undefined, ignore: null }), ["0 hero", "1 hero", "2 rat"]);
});

test("each bullet of a pool has its own properties", () => {
  const { world, hero, coin } = row();
  world.remove(coin);
  const pool = { positions: [0, 0, 0, 0, 0, 0, 0, 6], moves: [100, 0, 100, 0, 100, 0, 100, 0] };
  const struck = (more) =>
    [...world.castPool({ ...pool, ...more })].map((hit) => `${hit.bullet} ${hit.body.data}`);
  assert.deepEqual(struck({ radius: [0, 0, 0, 2], active: [true, 0, false, 1] }), ["0 hero", "3 hero"]);
  assert.deepEqual(struck({ ignore: [hero, coin, null, undefined] }), ["0 bat", "1 hero", "2 hero"]);
  assert.deepEqual(struck({ mask: Uint32Array.of(2, 1, 0, 0), partMask: [16, -1, 0, 0] }), [
    "0 rat",
    "1 hero",
  ]);
  assert.deepEqual(struck({ count: 2, ignore: hero, piercing: Uint8Array.of(0, 1, 1, 1) }), [
    "0 bat",
    "1 bat",
    "1 rat",
  ]);
  assert.deepEqual(struck({ moves: undefined, mask: 1, radius: 2, count: 1 }), ["0 hero"]);
});

test("one bad bullet is reported by its index, and spoils no other", () => {
  const { world } = row();
  const hits = new BulletHits();
  for (const cast of ["castBullets", "castPool"]) {
    world[cast]({ positions: [NaN, 0, 40, 0] }, hits);
    assert.deepEqual([dataOf(hits), hits.rejected.map((it) => it.bullet)], [["bat"], [0]]);
    assert.ok(hits.rejected[0].error instanceof GrazeError);
    assert.match(hits.rejected[0].error.message, /NaN/);
    assert.deepEqual(world[cast]({ positions: [] }, hits).rejected, []);
  }
});

test("a list gives the same by iteration, `at` and `peek`, and is refilled in place", () => {
  const { world } = row();
  const hits = world.castBullets({ positions: [40, -9, 60, 0], moves: [0, 9, 0, 0] });
  const all = [...hits];
  assert.deepEqual([hits.at(0), hits.at(-1), hits.at(2), hits.at(-3)], [...all, undefined, undefined]);
  for (const index of [0, 1, 0]) assert.equal(JSON.stringify(hits.peek(index)), JSON.stringify(all[index]));
  assert.equal(hits.peek(0), hits.peek(1));
  assert.equal(inspect(hits), inspect(all));
  assert.equal(world.castBullets({ positions: [0, 0] }, hits), hits);
  assert.deepEqual([dataOf(hits), all[0].body.data], [["hero"], "bat"]);
  assert.throws(() => hits.peek(1), RangeError);
});
