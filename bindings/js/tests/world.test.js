import assert from "node:assert/strict";
import { test } from "node:test";
import { bounds, circle, Events, polyline, Shape, World } from "graze2d";
import { ball, box, dataOf, like, seeded, v } from "./common.js";

const told = (events) => [...events].map(({ phase, a, b }) => `${phase} ${a.data} ${b.data}`);

test("a body has the settings that it was given, at first or later", () => {
  const settings = {
    scale: 2,
    flip: true,
    layers: 0x80000001,
    mask: 6,
    group: 3,
    sensor: true,
    muted: true,
    character: true,
    oneWay: v(0, -1),
    conveyor: v(2, 3),
  };
  const world = new World();
  const first = world.insert(ball(1), settings);
  like(first, settings);
  for (const [key, value] of Object.entries(settings)) {
    const body = world.insert(ball(1));
    const others = () =>
      Object.keys(settings)
        .filter((other) => other !== key)
        .map((other) => body[other]);
    const before = others();
    assert.notDeepEqual(body[key], value);
    body[key] = value;
    assert.deepEqual([body[key], others()], [value, before], key);
  }
  first.mask = ~2;
  first.oneWay = null;
  assert.deepEqual([first.mask, first.oneWay], [0xfffffffd, null]);
});

test("moves add up to a motion, and placing is a teleport that keeps the rest of the pose", () => {
  const world = new World();
  const body = world.insert(box(1), { scale: 2, flip: true });
  body
    .moveTo([3, 4])
    .turnTo(0.5)
    .moveBy({ by: [1, 0], turn: 0.25 });
  assert.deepEqual([body.position, body.angle, body.motion], [v(4, 4), 0.75, { by: v(4, 4), turn: 0.75 }]);
  body.place({ angle: 1 }).placeAt([9, 9]);
  assert.deepEqual(
    [body.pose, body.motion],
    [
      { at: v(9, 9), angle: 1, scale: 2, flip: true },
      { by: v(0, 0), turn: 0 },
    ],
  );
  body.moveBy([1, 1]);
  world.clearMotions();
  assert.deepEqual(body.motion.by, v(0, 0));
  assert.throws(() => (body.position.x = 5), TypeError);
  assert.throws(() => (body.pose.at.x = 5), TypeError);
  assert.throws(() => (body.pose.angle = 5), TypeError);
});

test("poses go in and out in bulk", () => {
  const world = new World();
  const bodies = [world.insert(box(1), { scale: 3, flip: true }), world.insert(box(1))];
  world.placeMany(bodies, {
    positions: Float32Array.of(1, 2, 3, 4, NaN, NaN),
    angles: Float64Array.of(0.5, 1, NaN),
  });
  assert.deepEqual(bodies[0].pose, { at: v(1, 2), angle: 0.5, scale: 3, flip: true });
  world.moveMany(bodies, { positions: [v(2, 2), v(3, 6)], angles: [1, 1] });
  world.moveMany([bodies[1]], { positions: [3, 7] });
  assert.deepEqual(
    bodies.map((body) => body.motion),
    [
      { by: v(1, 0), turn: 0.5 },
      { by: v(0, 3), turn: 0 },
    ],
  );
  const poses = { positions: new Float32Array(5), angles: [0, 0] };
  world.readPoses(bodies, poses);
  assert.deepEqual(poses, { positions: Float32Array.of(2, 2, 3, 7, 0), angles: [1, 1] });
});

test("a body that passes through another begins and ends in one step", () => {
  const world = new World();
  const arrow = world.insert(ball(1), { data: "arrow" });
  const apple = world.insert(ball(1), { data: "apple", at: [52, 0] });
  arrow.moveTo([100, 0]);
  like(
    [...world.step()],
    [
      { phase: "begin", a: arrow, b: apple, t: 0.5, point: v(51, 0), normal: v(-1, 0) },
      { phase: "end", a: arrow, b: apple, point: null, normal: null },
    ],
  );
});

test("the end of a removed body names it, also when its slot is reused and the world changes on the way", () => {
  const world = new World();
  const [, coin] = ["hero", "coin"].map((data) => world.insert(ball(1), { data }));
  world.step();
  world.remove(coin);
  world.clearMotions();
  const gem = world.insert(ball(1), { data: "gem" });
  assert.deepEqual([gem.slot, coin.exists, world.size], [coin.slot, false, 2]);
  const events = world.step();
  world.clear();
  assert.deepEqual(told(world.step()), ["end hero gem"]);
  assert.deepEqual(told(events), ["end hero coin", "begin hero gem"]);
  assert.equal(events.at(0).b, coin);
  assert.deepEqual([world.size, [...world]], [0, []]);
});

test("part events and pairs name the parts, across changes of shape", () => {
  const world = new World();
  world.setPartEvents(true);
  const idle = new Shape(circle([0, 0], 4, { name: "head", layers: 1 }));
  const jab = new Shape([...idle.parts, circle([9, 0], 2, { name: "fist", layers: 2 })]);
  const red = world.insert(jab);
  const blue = world.insert(idle, { at: [15, 0] });
  const parts = { a: red, b: blue, partA: 1, nameA: "fist", partB: 0, nameB: "head", cell: null };
  like([...world.pairs()], [parts]);
  like([...world.partPairs()], [{ ...parts, layersA: 2, layersB: 1, point: v(11, 0) }]);
  like([...blue.partPairs()], [{ a: blue, nameA: "head", nameB: "fist" }]);
  const events = new Events();
  like(
    [...world.step(events).parts],
    [{ ...parts, phase: "begin", layersA: 2, layersB: 1, point: v(11, 0) }],
  );
  assert.equal(red.shape, jab);
  red.shape = idle;
  like([...world.step(events).parts], [{ ...parts, phase: "end" }]);

  red.presetPartEnabled("fist", false);
  red.shape = jab;
  assert.deepEqual([red.isPartEnabled("fist"), red.isPartEnabled(0), world.pairs().length], [false, true, 0]);
});

test("layers, groups and muting decide who has events", () => {
  const stepped = (a, b, prepare) => {
    const world = new World();
    prepare?.(world);
    for (const options of [a, b]) world.insert(ball(1), options);
    return [world.step().length, world.pairs().length];
  };
  assert.deepEqual(stepped({ layers: 1, mask: 2 }, { layers: 2, mask: 1 }), [1, 1]);
  assert.deepEqual(stepped({ layers: 1, mask: 2 }, { layers: 2, mask: 2 }), [0, 0]);
  assert.deepEqual(stepped({ group: 5 }, { group: 5 }), [0, 0]);
  assert.deepEqual(
    stepped({ layers: 1 }, { layers: 2 }, (world) => world.setLayersMuted(1, 2, true)),
    [0, 1],
  );
});

test("a wrapped world meets across its edges", () => {
  const world = new World({ wrap: { y: 100 } });
  world.insert(ball(4), { at: [0, 199], data: "ball" });
  assert.deepEqual(world.wrap, { x: null, y: 100 });
  like(world.atPoint([0, 1]), [{ offset: v(0, -100) }]);
});

test("a laser is reshaped for one body alone", () => {
  const world = new World();
  const beam = new Shape(polyline([0, 0, 1, 0], { name: "beam" }));
  const laser = world.insert(beam);
  laser.reshapeLine("beam", [0, 0, 50, 0], 2);
  like(bounds(laser), { min: v(-2, -2), max: v(52, 2) });
  assert.deepEqual([laser.shape.parts[0].radius, beam.parts[0].radius], [2, undefined]);
});

test("a rollback brings back the very bodies, and those that came later are gone", () => {
  const world = new World();
  const [hero, coin] = ["hero", "coin"].map((data) => world.insert(ball(1), { data }));
  world.step();
  const [snapshot, hash, shape] = [world.snapshot(), world.stateHash(), hero.shape];
  const replay = (data) => {
    world.remove(coin);
    const late = world.insert(ball(1), { data });
    hero.moveBy([0.5, 0]).shape = box(1);
    return [late, told(world.step()), world.stateHash()];
  };
  const [wrong, , after] = replay("guess");
  world.restore(snapshot);
  assert.deepEqual([world.stateHash(), coin.exists, wrong.exists, world.size], [hash, true, false, 2]);
  assert.deepEqual(hero.shape.parts, shape.parts);
  const [right, events, again] = replay("fact");
  assert.deepEqual([events, again], [["end hero coin", "begin hero fact"], after]);
  assert.throws(() => wrong.moveBy([1, 0]), /was removed/, "its handle is now another body's");
  assert.deepEqual(dataOf(world.atPoint([0, 0], { ignore: wrong })), ["hero", "fact"]);

  world.remove(right);
  assert.equal(world.snapshot(snapshot), snapshot);
  world.step();
  world.restore(snapshot);
  assert.deepEqual(told(world.step()), ["end hero fact"]);
  assert.throws(() => new World().restore(snapshot), /of another world/);
});

test("a clone and a loaded world go on as the first would, with the ends that were to come", () => {
  const world = new World();
  const names = ["hero", "coin", "foe"];
  const [, coin] = names.map((data, key) => world.insert(ball(1, { name: data }), { data, key }));
  world.step();
  world.remove(coin);
  for (const twin of [
    world.clone(),
    World.load(world.save(), (key) => names[key]),
    World.load(world.save().buffer, (key) => names[key]),
  ]) {
    assert.equal(twin.stateHash(), world.stateHash());
    assert.deepEqual(
      twin.atPoint([0, 0]).map((found) => found.name),
      ["hero", "foe"],
    );
    twin.remove([...twin][1]);
    assert.deepEqual(told(twin.step()), ["end hero coin", "end hero foe", "end coin foe"]);
  }
  assert.equal(world.size, 2);
});

test("no two bodies get the same key by default", () => {
  const world = new World();
  const keys = Array.from({ length: 6 }, (_, index) => {
    const body = world.insert(ball(1));
    if (index % 2 === 0) world.remove(body);
    return body.key;
  });
  assert.equal(new Set(keys).size, 6);
  assert.deepEqual(
    [...World.load(world.save())].map((body) => body.key),
    [...world].map((body) => body.key),
  );
});

test("through random edits, rollbacks, clones and loads, the events add up to what overlaps", () => {
  for (let seed = 0; seed < 40; seed++) {
    const random = seeded(seed);
    const pick = (list) => list[Math.floor(random(0, list.length))];
    let [world, open, snapshots, serial] = [new World(), new Set(), [], 0];
    const place = () => [Math.floor(random(0, 5)), 0];
    const become = (other) => ([world, snapshots] = [other, []]);
    const step = () => {
      for (const { phase, a, b } of world.step()) {
        const pair = `${a.data} ${b.data}`;
        assert.equal(open.has(pair), phase === "end", `seed ${seed}: ${phase} ${pair}`);
        open[phase === "end" ? "delete" : "add"](pair);
      }
      const bodies = [...world];
      const touching = bodies.flatMap((a, index) =>
        bodies
          .slice(index + 1)
          .filter((b) => Math.abs(a.position.x - b.position.x) < 1.5)
          .map((b) => `${a.data} ${b.data}`),
      );
      assert.deepEqual([[...open].sort(), world.size], [touching.sort(), bodies.length], `seed ${seed}`);
    };
    const insert = () => world.insert(ball(0.75), { at: place(), key: ++serial, data: serial });
    const remove = () => world.size > 0 && world.remove(pick([...world]));
    const rollBack = ([snapshot, begun] = []) =>
      snapshot && (world.restore(snapshot), (open = new Set(begun)));
    const edits = [
      ...[step, step, insert, insert, insert, remove, remove],
      () => pick([...world])?.placeAt(place()),
      () => world.clearMotions(),
      () =>
        snapshots.push([world.snapshot(snapshots.length > 2 ? snapshots.shift()[0] : undefined), [...open]]),
      () => rollBack(pick(snapshots)),
      () =>
        pick([
          () => become(world.clone()),
          () => become(World.load(world.save(), Number)),
          () => world.clear(),
        ])(),
    ];
    for (let edit = 0; edit < 300; edit++) pick(edits)();
  }
});
