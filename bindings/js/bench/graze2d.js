// graze2d, through the package's published API.

import { BulletHits, circle, init, Pairs, polygon, Shape, World } from "graze2d";
import { BULLET_RADIUS, SHIP } from "./scenes.js";

/** @import { Contender, Frame, Stars, Storm } from "./scenes.js" */

await init();

/** @type {(scene: Storm) => Frame} */
function castBullets({ ships, bullets }) {
  const shape = new Shape(SHIP.map(([x, y, radius]) => circle([x, y], radius)));
  /** @type {World<number>} */
  const world = new World();
  const bodies = Array.from({ length: ships.count }, (_, data) => world.insert(shape, { data }));
  const poses = { positions: ships.positions, angles: ships.angles };
  const cast = { positions: bullets.positions, radius: BULLET_RADIUS };
  /** @type {BulletHits<number>} */
  const found = new BulletHits();
  return (hits) => {
    world.placeMany(bodies, poses);
    world.castBullets(cast, found);
    for (let index = 0; index < found.length; index++) {
      const hit = found.peek(index);
      hits.add(hit.bullet, hit.body.data);
    }
  };
}

/** @type {(scene: Stars) => Frame} */
function pairs({ outlines, stars }) {
  /** @type {World<number>} */
  const world = new World();
  const bodies = outlines.map((outline, data) => world.insert(new Shape(polygon(outline)), { data }));
  const poses = { positions: stars.positions, angles: stars.angles };
  /** @type {Pairs<number>} */
  const found = new Pairs();
  return (hits) => {
    world.placeMany(bodies, poses);
    world.pairs(found);
    for (let index = 0; index < found.length; index++) {
      const pair = found.peek(index);
      hits.add(pair.a.data, pair.b.data);
    }
  };
}

/** @type {Contender<Storm>[]} */
export const storm = [{ library: "graze2d", usage: "castBullets", start: castBullets }];
/** @type {Contender<Stars>[]} */
export const stars = [{ library: "graze2d", usage: "pairs", start: pairs }];
