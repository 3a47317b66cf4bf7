// Each export as its consumer reads it: a map from frames' names to regions, from their pivots.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

import Box2DFactory from "box2d3-wasm";

import { box, capsule, regionOf, rounded, shifted } from "./area.js";

const b2 = await Box2DFactory();
const require = createRequire(import.meta.url);
const phaserSource = join(dirname(require.resolve("phaser/package.json")), "src");
const SetBody = require(join(phaserSource, "physics/matter-js/components/SetBody.js"));

const json = (path) => JSON.parse(readFileSync(path, "utf8"));

function assertConvex(ring) {
  const turns = ring.map(([x, y], i) => {
    const [[bx, by], [cx, cy]] = [1, 2].map((step) => ring[(i + step) % ring.length]);
    return Math.sign((bx - x) * (cy - y) - (by - y) * (cx - x));
  });
  assert(!(turns.includes(1) && turns.includes(-1)), `not convex: ${ring.join(" ")}`);
}

export function convex(path) {
  return new Map(
    json(path).frames.map((frame) => {
      for (const { outline, holes } of frame.parts.filter((part) => part.type === "polygon")) {
        assert(outline.length <= 8 && !holes);
        assertConvex(outline.map((point) => point.map(Math.fround)));
      }
      return [frame.name, regionOf(frame)];
    }),
  );
}

export function box2d(path) {
  const { frames, pixels_per_meter: scale } = json(path);
  const pixels = (point) => point.map((value) => value * scale);
  const region = (shape) => {
    if (shape.type === "polygon") {
      const hull = b2.b2ComputeHull(shape.vertices.map(([x, y]) => new b2.b2Vec2(x, y)));
      assert.equal(hull.count, shape.vertices.length, `Box2D changes ${shape.vertices.join(" ")}`);
      assert(b2.b2ComputePolygonMass(b2.b2MakePolygon(hull, shape.radius), 1).mass > 0);
      const points = shape.vertices.map((_, i) => hull.getPoint(i));
      return rounded([points.map(({ x, y }) => pixels([x, y]))], shape.radius * scale);
    }
    const [a, b] = [1, 2].map((end) => shape.center ?? shape[`center${end}`] ?? shape[`point${end}`]);
    assert(shape.type === "circle" || Math.hypot(a[0] - b[0], a[1] - b[1]) > 0.005);
    return [[capsule(pixels(a), pixels(b), (shape.radius ?? 0) * scale)]];
  };
  return new Map(frames.map((frame) => [frame.name, frame.shapes.flatMap(region)]));
}

/** The body lies where Phaser would draw the frame, by the origin that it gives the sprite. */
export function phaser(path, frames) {
  const shapes = json(path);
  const region = ({ name, size: [width, height], pivot, parts }) => {
    const sprite = {
      ...SetBody,
      ...{ width, height, displayWidth: width, displayHeight: height },
      ...{ _tempVec2: { x: 0, y: 0 }, _originComponent: true },
      world: { has: () => false, add() {} },
      setOrigin: (x, y) => (sprite.origin = [x * width - pivot[0], y * height - pivot[1]]),
    };
    const { body, origin } = sprite.setBody(shapes[name]);
    assert.equal(body.label, name);
    assert(Number.isFinite(body.position.x + body.position.y + body.inertia), name);
    assert(parts.length > 0 || body.collisionFilter.mask === 0);
    const rings = body.parts.slice(1).map((part) => part.vertices.map(({ x, y }) => [x, y]));
    return shifted(rings.map((ring) => [ring]), origin);
  };
  return new Map(frames.map((frame) => [frame.name, region(frame)]));
}

/** Tiled reads the tileset and saves it again. */
export function tiled(path, frames) {
  const env = { ...process.env, QT_QPA_PLATFORM: "offscreen" };
  execFileSync("tiled", ["--export-tileset", "json", path, `${path}.saved.json`], { env, stdio: "pipe" });
  const tileset = json(`${path}.saved.json`);
  const region = ({ x, y, width, height, ellipse, polygon, polyline }) => {
    if (polygon) return [[polygon.map((point) => [x + point.x, y + point.y])]];
    const center = [x + width / 2, y + height / 2];
    return polyline ? [] : [[ellipse ? capsule(center, center, width / 2) : box([x, y], [x + width, y + height])]];
  };
  return new Map(
    tileset.tiles.map((tile) => {
      const name = tile.properties.find((property) => property.name === "name").value;
      const { pivot, size, source } = frames.find((frame) => frame.name === name);
      if (source) {
        assert(existsSync(join(dirname(path), tile.image ?? tileset.image)));
        assert.deepEqual([tile.imagewidth ?? tileset.tilewidth, tile.imageheight ?? tileset.tileheight], size);
      }
      const objects = tile.objectgroup?.objects ?? [];
      return [name, shifted(objects.flatMap(region), pivot.map((value) => -value))];
    }),
  );
}

/** Godot 4 is not packaged for CI. A parser checks the syntax, and this the documented rules. */
export function godot(folder) {
  const scenes = readdirSync(folder).filter((name) => name.endsWith(".tscn")).map((name) => join(folder, name));
  const load = "import sys, godot_parser; [godot_parser.load(path) for path in sys.argv[1:]]";
  execFileSync("python3", ["-c", load, ...scenes]);
  return new Map(scenes.map((path) => scene(readFileSync(path, "utf8"), folder)));
}

function scene(text, folder) {
  const sections = text.trim().split("\n\n").map((section) => {
    const [head, ...lines] = section.split("\n");
    const attributes = [...head.matchAll(/(\w+)=("(?:[^"\\]|\\.)*")/g)].map(([, key, value]) => [key, JSON.parse(value)]);
    const keys = lines.map((line) => line.match(/^(\S+) = (.*)$/).slice(1));
    return { tag: head.match(/\w+/)[0], ...Object.fromEntries([...attributes, ...keys]) };
  });
  assert.match(sections.map(({ tag }) => tag).join(" "), /^gd_scene( ext_resource)?( sub_resource)*( node)+$/);
  sections.filter(({ path }) => path).forEach(({ path }) => assert(existsSync(join(folder, path))));
  const [root, ...nodes] = sections.filter(({ tag }) => tag === "node");
  assert.equal(new Set(nodes.map(({ parent, name }) => `${parent}/${name}`)).size, nodes.length);
  [root, ...nodes].forEach(({ name }) => assert.match(name, /^[^.:@/"%]+$/));

  const numbers = (value) => value.match(/\((.*)\)/)[1].split(",").map(Number);
  const points = (value) => numbers(value).flatMap((x, i, all) => (i % 2 ? [] : [[x, all[i + 1]]]));
  const region = (node) => {
    const parent = node.parent === "." ? root : nodes.find(({ name, parent }) => parent === "." && name === node.parent);
    assert.match(parent.type, /^(Area|\w+Body)2D$/);
    const shape = sections.find(({ id }) => node.shape === `SubResource("${id}")`) ?? node;
    const reach = (shape.height ?? 2 * shape.radius) / 2 - shape.radius;
    const half = shape.size && numbers(shape.size).map((side) => side / 2);
    if (shape.segments) return [];
    const ring = shape.radius ? capsule([0, -reach], [0, reach], +shape.radius)
      : half ? box(half.map((side) => -side), half)
      : points(shape.polygon ?? shape.points);
    if (shape.polygon) assert.equal(new Set(ring.map(String)).size, ring.length, "a point is repeated");
    const [sin, cos] = [Math.sin(node.rotation ?? 0), Math.cos(node.rotation ?? 0)];
    const turned = ring.map(([x, y]) => [x * cos - y * sin, x * sin + y * cos]);
    return shifted([[turned]], numbers(node.position ?? "(0, 0)"));
  };
  return [JSON.parse(root["metadata/frame"]), nodes.filter(({ type }) => type.startsWith("Collision")).flatMap(region)];
}
