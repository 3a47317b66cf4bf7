// Tile maps, terrain, and the characters that walk on them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { circle, outline, polygon, rect, Shape, World } from "graze2d";
import { ball, box, dataOf, like, v } from "./common.js";

const UP = [0, -1];

function level() {
  const world = new World();
  const shapes = [
    new Shape(rect([0, 0], [16, 16], { name: "block" })),
    new Shape(polygon([0, 16, 16, 0, 16, 16], { name: "ramp" })),
  ];
  const tiles = [-1, null, -1, 0, 0, 0, 0, { index: 0 }];
  return {
    world,
    map: world.insertTiles({ width: 4, height: 2, cellSize: 16, shapes, tiles }, { data: "map" }),
  };
}

test("a tile map's hits name the cell, and its tiles can change", () => {
  const { world, map } = level();
  assert.deepEqual([map.width, map.height, map.cellSize], [4, 2, v(16, 16)]);
  like(world.ray([20, -9], [20, 30]), { body: map, cell: v(1, 1), name: "block", point: v(20, 16) });
  map.setTile([1, 0], 1);
  like(world.ray([20, -9], [20, 30]), { cell: v(1, 0), name: "ramp", point: v(20, 12) });
  map.setTile(v(1, 0), { index: 1, flipX: true });
  like(world.ray([20, -9], [20, 30]), { point: v(20, 4) });
  for (const flip of ["flipX", "flipY", "transposed"]) {
    map.setTile([0, 0], { index: 1, [flip]: true });
    assert.deepEqual(map.getTile([0.5, 0.5]), {
      index: 1,
      flipX: false,
      flipY: false,
      transposed: false,
      [flip]: true,
    });
  }
  map.setTile([0, 0], null);
  assert.deepEqual(
    [
      [0, 0],
      [-0.5, 1],
      [4, 1],
      [2 ** 32, 1],
    ].map((cell) => map.getTile(cell)),
    [null, null, null, null],
  );
  world.insert(ball(1, { name: "ball" }), { at: [56, 8] });
  like([...world.pairs()], [{ cell: v(3, 0), nameA: "block", nameB: "ball" }]);
});

test("a character lands, walks over seams and a coin, and stops at a wall", () => {
  const { world, map } = level();
  world.insert(ball(1), { at: [30, 12], sensor: true, data: "coin" });
  const hero = world.insert(box(4), { at: [8, 4] });
  like(world.slideShape(hero, [0, 20], { up: UP }), { position: v(8, 12), floor: { body: map } }, 0.1);
  assert.deepEqual(hero.position, v(8, 4), "only its own slide moves it");
  hero.slide([0, 20], { up: UP });
  world.step();
  const slid = hero.slide([60, 1], { up: UP, snap: 2 });
  like(
    slid,
    { position: v(44, 12), nextMove: v(0, 0), floorVelocity: v(0, 0), stuck: false, crushed: false },
    0.1,
  );
  like(
    slid,
    {
      floor: { normal: v(0, -1) },
      wall: { cell: v(3, 0), normal: v(-1, 0) },
      ceiling: null,
      path: { 0: v(8, 12) },
    },
    0.1,
  );
  assert.deepEqual(
    [dataOf(slid.sensors), slid.touched.at(-1).body, hero.position, hero.character],
    [["coin"], map, slid.position, true],
  );
});

test("each of a slide's options has its effect", () => {
  const slid = (at, by, options, more) => {
    const { world } = level();
    more?.(world);
    return world.insert(box(4), { at }).slide(by, options);
  };
  const ramp = (world) => [...world][0].setTile([1, 0], 1);
  const ledge = (world) => world.insert(box(4), { at: [8, -20], oneWay: UP });
  like(slid([40, 12], [12, 0], { up: UP, step: 17 }).position, v(52, -4), 0.2);
  like(slid([8, 4], [0, 16], { bouncing: 0.5 }).nextMove, v(0, -8));
  like(slid([40, -3], [12, 0], { cornerCorrection: 2 }).position, v(52, -4), 0.2);
  like(slid([8, 12], [12, 0], { up: UP, maxSlope: 0.5 }, ramp).position, v(12, 12), 0.2);
  like(slid([54, -4], [-20, 0], { up: UP, snap: 17 }).position, v(34, 12), 0.2);
  assert.deepEqual(
    [1, 9].map((maxRecovery) => slid([8, 18], [0, 0], { maxRecovery }).stuck),
    [true, false],
  );
  like(
    [false, true].map((dropThrough) => slid([8, -30], [0, 20], { dropThrough }, ledge).position.y),
    [-28, -10],
    0.2,
  );
});

test("a crowd is pushed apart by its weights, along an axis", () => {
  const world = new World();
  const crowd = [0, 4].map((x) => world.insert(box(4), { at: [x, x] }));
  world.separate(crowd, { share: 1, along: [1, 0], weights: [3, 1], moves: [0, 0, 0, -3] });
  like(
    crowd.map((body) => body.position),
    [v(-1, 0), v(7, 1)],
    0.01,
  );
});

test("terrain is carved, filled and cut, and says what to redraw", () => {
  const world = new World();
  const ground = world.insertTerrain(
    { width: 64, height: 64, cellSize: 2, shape: new Shape(rect([0, 64], [128, 128])) },
    { at: [100, 0] },
  );
  const depth = (x) => world.ray([x, 0], [x, 200]).point.y;
  assert.deepEqual([ground.width, ground.height, ground.cellSize, depth(164)], [64, 64, v(2, 2), 64]);
  const { area, redraw } = ground.carve(ball(20).at([164, 64]));
  like([depth(164), area], [84, (Math.PI * 100) / 2], 3);
  like(redraw, { x: 22, y: 32, width: 20, height: 10 }, 3);
  assert.deepEqual(
    [ground.isSolid([32.5, 38]), ground.isSolid([32, 44]), ground.isSolid([-1, 44])],
    [false, true, false],
  );
  assert.deepEqual([...ground.readAlpha({ x: 0, y: 31, width: 1, height: 2 })], [0, 255]);
  assert.equal(ground.readAlpha().length, 64 * 64);
  assert.deepEqual(ground.carve(ball(2)), { area: 0, redraw: null });

  ground.fill(box(4).at([110, 64]), [0, -40]);
  like(depth(110), 20, 0.5);
  const drill = world.insert(new Shape([circle([0, 0], 8), circle([60, 50], 8, { name: "off" })]), {
    at: [110, 50],
  });
  drill.setPartEnabled("off", false);
  const { islands } = ground.cut(drill);
  world.remove(drill);
  like(islands, [{ at: v(110, 32), area: 45 }], 4);
  like([islands[0].shape.reach, depth(110)], [12, 58], 1);
  assert.equal(ground.isSolid([35, 50]), true);
  assert.ok(outline(ground).length > 8);
  ground.carve(world.insert(ball(8), { at: [170, 100] }));
  assert.equal(ground.isSolid([35, 50]), false, "a body with all its parts on");
});

test("terrain and brushes come from pictures, with colours or of alpha alone", () => {
  const alpha = Uint8Array.from({ length: 64 }, (_, pixel) => (pixel >= 32 ? 255 : 0));
  const rgba = Uint8ClampedArray.from([...alpha].flatMap((value) => [255, 255, 255, value]));
  for (const data of [alpha, rgba]) {
    const image = { width: 8, height: 8, data };
    const ground = new World().insertTerrain({ image });
    assert.deepEqual([ground.isSolid([3, 3]), ground.isSolid([3, 4])], [false, true]);
    assert.equal(ground.carve({ image, at: [4, 0] }).area, 16);
  }
});
