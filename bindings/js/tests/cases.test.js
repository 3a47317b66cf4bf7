// The questions with known answers that are kept outside the repository, in the form of `graze query`.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import * as graze from "graze2d";
import { like, path } from "./common.js";

const folder = path("../../../shared/cases");

const shapeOf = (body) =>
  new graze.Shape(body.parts.map(({ one_way: oneWay, ...part }) => ({ ...part, oneWay })));
/** All its keys but those of its shape and its motion, so that the package sees a misspelt one. */
function optionsOf({ one_way: oneWay, ...body }) {
  return {
    oneWay,
    ...Object.fromEntries(Object.entries(body).filter(([key]) => !["parts", "move", "turn"].includes(key))),
  };
}

const posed = (body) => ({ shape: shapeOf(body), ...optionsOf(body) });
const motionOf = (body) => ({ by: body.move, turn: body.turn });
const pair = (vector) => vector && [vector.x, vector.y];

const insert = (world, body) => world.insert(shapeOf(body), optionsOf(body));

function worldOf({ bodies, wrap = [] }, isMoving) {
  const world = new graze.World({ wrap: { x: wrap[0], y: wrap[1] } });
  for (const body of bodies) {
    const inserted = insert(world, body);
    if (isMoving) inserted.moveBy(motionOf(body));
  }
  return world;
}

const impact = (hit) => ({
  t: hit?.t ?? null,
  normal: pair(hit?.normal) ?? null,
  point: pair(hit?.point) ?? null,
});

const ANSWERS = {
  overlap: ({ a, b }) => ({
    hit: graze.overlap(posed(a), posed(b)) !== null,
    parts: graze.overlappingParts(posed(a), posed(b)).map((it) => [it.partA, it.partB]),
  }),
  contains({ a, point }) {
    const found = graze.contains(posed(a), point);
    return { hit: found !== null, part: found?.part ?? null };
  },
  distance({ a, b }) {
    const gap = graze.distance(posed(a), posed(b));
    return { distance: gap?.distance ?? null, point_a: pair(gap?.pointA), point_b: pair(gap?.pointB) };
  },
  push({ a, b }) {
    const contact = graze.contact(posed(a), posed(b));
    return {
      push: pair(contact?.push) ?? null,
      depth: contact?.depth ?? null,
      normal: pair(contact?.normal) ?? null,
    };
  },
  sweep: ({ a, b, blocking }) =>
    impact(
      blocking
        ? graze.blockingSweep(posed(a), a.move ?? [0, 0], posed(b), b.move)
        : graze.sweep(posed(a), motionOf(a), posed(b), motionOf(b)),
    ),
  pairs: (question) => ({ pairs: [...worldOf(question).pairs()].map(({ a, b }) => [a.slot, b.slot]) }),
  ray(question) {
    const hit = worldOf(question).ray(question.from, question.to, { mask: question.mask });
    return { ...impact(hit), body: hit?.body.slot ?? null, part: hit?.part ?? null };
  },
  bullets(question) {
    const each = (key, fallback) => question.bullets.map((bullet) => bullet[key] ?? fallback);
    const pool = {
      positions: each("at"),
      moves: each("move", [0, 0]),
      radius: each("radius", 0),
      mask: each("mask", -1),
    };
    const hits = worldOf(question, true).castPool({ ...pool, piercing: question.piercing });
    if (hits.rejected.length > 0) throw hits.rejected[0].error;
    return { hits: [...hits].map((hit) => [hit.bullet, hit.body.slot, hit.t]) };
  },
  slide(question) {
    const { a, up, max_slope: maxSlope, snap, step, drop_through: dropThrough } = question;
    const slid = insert(worldOf(question, true), a).slide(a.move ?? [0, 0], {
      up,
      maxSlope,
      snap,
      step,
      dropThrough,
    });
    return { at: pair(slid.position), velocity: pair(slid.nextMove), stuck: slid.stuck };
  },
};

test(
  "the shared cases get their known answers",
  { skip: !existsSync(folder) && "../shared is absent" },
  (t) => {
    const files = readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
    const lines = files
      .flatMap((name) => readFileSync(`${folder}/${name}`, "utf8").split("\n"))
      .filter((line) => line.trim());
    assert.ok(lines.length > 0);
    for (const { name, ask, want, tolerance = 0.002 } of lines.map((line) => JSON.parse(line))) {
      if (want.error) assert.throws(() => ANSWERS[ask.op](ask), /^GrazeError|^TypeError: unknown key/, name);
      else like(ANSWERS[ask.op](ask), want, tolerance, name);
    }
    t.diagnostic(`${lines.length} cases`);
  },
);
