// flatbush as the broad phase, with exact tests written for each scene.

import Flatbush from "flatbush";
import { BULLET_RADIUS, SHIP } from "./scenes.js";

/** @import { Contender, Frame, Stars, Storm } from "./scenes.js" */

const library = "flatbush";
const NODE_SIZES = [8, 16, 32];

/** @type {Contender<Storm>[]} */
export const storm = NODE_SIZES.map((size) => ({
  library,
  usage: `an index of the bullets, nodes of ${size}`,
  start: (scene) => ofBullets(scene, size),
}));

/** @type {(scene: Storm, nodeSize: number) => Frame} */
function ofBullets({ ships, bullets }, nodeSize) {
  const reach = Math.max(...SHIP.map(([x, y, radius]) => Math.hypot(x, y) + radius)) + BULLET_RADIUS;
  const parts = Float64Array.from(SHIP.flatMap(([x, y, radius]) => [x, y, (radius + BULLET_RADIUS) ** 2]));
  const spent = new Uint8Array(bullets.count);
  return (hits) => {
    const at = bullets.positions;
    const index = new Flatbush(bullets.count, nodeSize, Float32Array);
    for (let bullet = 0; bullet < bullets.count; bullet++) index.add(at[2 * bullet], at[2 * bullet + 1]);
    index.finish();
    spent.fill(0);
    for (let ship = 0; ship < ships.count; ship++) {
      const x = ships.positions[2 * ship];
      const y = ships.positions[2 * ship + 1];
      const cos = Math.cos(ships.angles[ship]);
      const sin = Math.sin(ships.angles[ship]);
      for (const bullet of index.search(x - reach, y - reach, x + reach, y + reach)) {
        const dx = at[2 * bullet] - x;
        const dy = at[2 * bullet + 1] - y;
        for (let part = 0; part < parts.length && spent[bullet] === 0; part += 3) {
          const px = dx * cos + dy * sin - parts[part];
          const py = dy * cos - dx * sin - parts[part + 1];
          if (px * px + py * py > parts[part + 2]) continue;
          spent[bullet] = 1;
          hits.add(bullet, ship);
        }
      }
    }
  };
}

/** @type {Contender<Stars>[]} */
export const stars = NODE_SIZES.map((size) => ({
  library,
  usage: `circles and then edges, nodes of ${size}`,
  start: (scene) => ofStars(scene, size),
}));

/** @type {(scene: Stars, nodeSize: number) => Frame} */
function ofStars({ outlines, stars }, nodeSize) {
  const local = outlines.map((outline) => Float64Array.from([...outline, outline[0]].flat()));
  const reach = Float64Array.from(outlines, (outline) =>
    Math.max(...outline.map(([x, y]) => Math.hypot(x, y))),
  );
  const placed = local.map((ring) => ring.slice());
  const isPlaced = new Uint8Array(stars.count);
  const at = stars.positions;

  /** Only a star whose circle meets another's is turned. */
  const place = (/** @type {number} */ star) => {
    const from = local[star];
    const to = placed[star];
    if (isPlaced[star] === 1) return to;
    isPlaced[star] = 1;
    const cos = Math.cos(stars.angles[star]);
    const sin = Math.sin(stars.angles[star]);
    for (let index = 0; index < from.length; index += 2) {
      to[index] = at[2 * star] + from[index] * cos - from[index + 1] * sin;
      to[index + 1] = at[2 * star + 1] + from[index] * sin + from[index + 1] * cos;
    }
    return to;
  };

  return (hits) => {
    const index = new Flatbush(stars.count, nodeSize, Float32Array);
    for (let star = 0; star < stars.count; star++) {
      const x = at[2 * star];
      const y = at[2 * star + 1];
      index.add(x - reach[star], y - reach[star], x + reach[star], y + reach[star]);
    }
    index.finish();
    isPlaced.fill(0);
    for (let a = 0; a < stars.count; a++) {
      const x = at[2 * a];
      const y = at[2 * a + 1];
      for (const b of index.search(x - reach[a], y - reach[a], x + reach[a], y + reach[a])) {
        if (b <= a) continue;
        const dx = at[2 * b] - x;
        const dy = at[2 * b + 1] - y;
        if (dx * dx + dy * dy > (reach[a] + reach[b]) ** 2) continue;
        // Every star holds the circle of radius 7.5. None can hold a whole other, so else edges cross.
        if (dx * dx + dy * dy < 15 * 15 || edgesCross(place(a), place(b), x + dx, y + dy, reach[b]))
          hits.add(a, b);
      }
    }
  };
}

/**
 * Whether an edge of one closed ring crosses one of another, which lies within a circle.
 * @type {(first: Float64Array, second: Float64Array, x: number, y: number, reach: number) => boolean}
 */
function edgesCross(first, second, x, y, reach) {
  for (let i = 0; i + 2 < first.length; i += 2) {
    const ax = first[i];
    const ay = first[i + 1];
    const dx = first[i + 2] - ax;
    const dy = first[i + 3] - ay;
    const along = Math.max(0, Math.min(1, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy)));
    if ((ax + along * dx - x) ** 2 + (ay + along * dy - y) ** 2 > reach * reach) continue;
    let before = dx * (second[1] - ay) - dy * (second[0] - ax);
    for (let j = 2; j < second.length; j += 2) {
      const after = dx * (second[j + 1] - ay) - dy * (second[j] - ax);
      if (before * after <= 0) {
        const ex = second[j] - second[j - 2];
        const ey = second[j + 1] - second[j - 1];
        const start = ex * (ay - second[j + 1]) - ey * (ax - second[j]);
        if (start * (start + ex * dy - ey * dx) <= 0) return true;
      }
      before = after;
    }
  }
  return false;
}
