import assert from "node:assert/strict";
import { test } from "node:test";
import * as graze from "graze2d";
import { ball, box, like, v } from "./common.js";

const { capsule, circle, polygon, polyline, rect, Shape, World } = graze;

test("a shape gives back every kind of part, and is made again from its JSON", () => {
  const parts = [
    { type: "circle", center: v(1, 2), radius: 0, name: "\ufeffé\u0000🚀", sensor: true },
    { type: "capsule", a: v(0, 0), b: v(3, 4), radius: 1, layers: 0x80000000, mask: 0 },
    { type: "rect", min: v(0, 0), max: v(2, 1), radius: 0.5, oneWay: v(0, -1), conveyor: v(2, 0) },
    { type: "polygon", outline: [v(0, 0), v(9, 0), v(0, 9)], holes: [[v(1, 1), v(3, 1), v(1, 3)]], name: "" },
    { type: "polyline", points: [v(0, 0), v(5, 5)] },
  ];
  assert.deepEqual(new Shape(parts).parts, parts);
  assert.deepEqual(new Shape(JSON.parse(JSON.stringify(new Shape(parts)))).parts, parts);
  assert.equal(graze.contains(new Shape(parts), [1, 2]).name, parts[0].name);
});

test("points may be objects, pairs, or numbers in turn", () => {
  const forms = [
    [v(0, 0), v(4, 0), v(0, 4)],
    [
      [0, 0],
      [4, 0],
      [0, 4],
    ],
    [0, 0, 4, 0, 0, 4],
    Int16Array.of(0, 0, 4, 0, 0, 4),
  ];
  for (const outline of forms) assert.deepEqual(new Shape(polygon(outline)).parts[0].outline, forms[0]);
  const sprite = { x: 3, y: 4, angle: 90, texture: "ship" };
  assert.deepEqual(new World().insert(ball(1), { at: sprite }).moveBy(sprite).pose, {
    at: v(6, 8),
    angle: 0,
    scale: 1,
    flip: false,
  });
});

test("a pose flips, scales, turns and then moves", () => {
  const pose = { at: [100, 50], angle: Math.PI / 2, scale: 2, flip: true };
  like(graze.toWorld(pose, [10, 1]), v(98, 30));
  const arm = new Shape(rect([0, 0], [10, 1]));
  like(graze.bounds({ shape: arm, ...pose }), { min: v(98, 30), max: v(100, 50) });
  like(graze.enclosingCircle(ball(3).at([5, 6], { scale: 2 })), { center: v(5, 6), radius: 6 });
  like(graze.bounds(arm.stretched([-2, 3])), { min: v(-20, 0), max: v(0, 3) });
  like(new Shape(capsule([0, 0], [3, 4], 1)).reach, 6);
  assert.equal(graze.bounds(new Shape([])), null);
});

test("two shapes need no world", () => {
  const a = new Shape([circle([0, -50], 1), circle([0, 0], 2, { name: "ball" })]);
  const wall = new Shape(rect([10, -9], [11, 9], { name: "wall" }));
  const parts = { partA: 1, nameA: "ball", partB: 0, nameB: "wall" };
  assert.equal(graze.overlap(a, wall), null);
  assert.deepEqual(graze.overlap(a.at([8, 0]), wall), parts);
  assert.deepEqual(graze.overlappingParts(a.at([8, 0]), wall), [parts]);
  assert.deepEqual(graze.distance(a, wall), { ...parts, distance: 8, pointA: v(2, 0), pointB: v(10, 0) });
  like(graze.contact(a.at([9, 1]), wall), {
    ...parts,
    push: v(-1, 0),
    depth: 1,
    normal: v(-1, 0),
    point: v(10, 1),
    shortest: true,
  });
  like(graze.ray(wall, [2, 3], [18, 3]), {
    part: 0,
    name: "wall",
    t: 0.5,
    point: v(10, 3),
    normal: v(-1, 0),
  });
  assert.equal(graze.ray(wall, [10.5, 0], [18, 0]).normal, null);
  like(graze.sweep(a, [8, 0], wall, [-8, 0]), { ...parts, t: 0.5, point: v(6, 0), normal: v(-1, 0) });
  assert.equal(graze.blockingSweep(a.at([8, 0]), [0, 5], wall), null);
  like(graze.blockingSweep(a, [16, 0], wall), { t: 0.5 });
  assert.equal(graze.blockingSweep(a, [16, 0], wall.at([0, 0], { oneWay: [1, 0] })), null);
  const blade = new Shape(polyline([0, 0, 20, 0]));
  like(graze.sweep(blade, { turn: Math.PI }, ball(0).at([0, 10])), { t: 0.5 });
});

test("bodies of any worlds stand for their shapes, without the parts that are off", () => {
  const a = new World().insert(box(2, { name: "box" }), { at: [3, 0] });
  const b = new World().insert(ball(2));
  assert.equal(graze.overlap(a, b).nameA, "box");
  a.setPartEnabled("box", false);
  assert.equal(graze.overlap(a, b), null);
});

test("winding numbers and portable trigonometry", () => {
  const eight = [0, 0, 8, 4, 8, 0, 0, 4];
  assert.deepEqual(
    [
      [1, 2],
      [7, 2],
      [4, 0.5],
      [4, 2],
    ].map((point) => graze.windingNumber(eight, point)),
    [1, -1, 0, null],
  );
  like(graze.sinCos(0.5), { sin: Math.sin(0.5), cos: Math.cos(0.5) }, 1e-7);
  like(graze.atan2(1, -2), Math.atan2(1, -2), 1e-6);
});

test("outlines tell sensors from solids", () => {
  const world = new World();
  world.insert(new Shape([rect([0, 0], [4, 4]), polyline([9, 9, 9, 12], { sensor: true })]), { at: [10, 0] });
  world.insert(box(1), { sensor: true });
  const lines = graze.outline(world);
  assert.deepEqual(
    [false, true].map((sensor) => lines.filter((line) => line.sensor === sensor).length),
    [4, 5],
  );
  assert.ok(lines.some(({ from, to, sensor }) => sensor && from.x === 19 && Math.abs(to.y - from.y) === 3));
  assert.ok(graze.outline(ball(50), 0.01).length > 3 * graze.outline(ball(50), 1).length);
});
