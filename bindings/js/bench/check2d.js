// check2d, which was once detect-collisions.

import { Circle, Polygon, System } from "check2d";
import { BULLET_RADIUS, SHIP } from "./scenes.js";

/** @import { Contender, Frame, Stars, Storm } from "./scenes.js" */

const library = "check2d";

/** A body is put in the tree again only when it leaves its padded box. */
const PADDINGS = [0, 4, 10];

/** @type {Contender<Storm>[]} */
export const storm = PADDINGS.map((padding) => ({
  library,
  usage: `the ships, probed with each bullet; padding ${padding}`,
  start: (scene) => probing(scene, padding),
}));

/** @type {(scene: Storm, padding: number) => Frame} */
function probing({ ships, bullets }, padding) {
  const system = new System();
  const circles = Array.from({ length: ships.count }, (_, ship) =>
    SHIP.map(([, , radius]) => system.createCircle({ x: 0, y: 0 }, radius, { padding, userData: { ship } })),
  );
  const probe = new Circle({ x: 0, y: 0 }, BULLET_RADIUS);
  const box = (probe.bbox = probe.getAABBAsBBox());
  return (hits) => {
    for (let ship = 0; ship < ships.count; ship++) {
      const cos = Math.cos(ships.angles[ship]);
      const sin = Math.sin(ships.angles[ship]);
      for (let part = 0; part < SHIP.length; part++) {
        const x = SHIP[part][0];
        const y = SHIP[part][1];
        circles[ship][part].setPosition(
          ships.positions[2 * ship] + x * cos - y * sin,
          ships.positions[2 * ship + 1] + x * sin + y * cos,
        );
      }
    }
    for (let bullet = 0; bullet < bullets.count; bullet++) {
      const x = (probe.pos.x = bullets.positions[2 * bullet]);
      const y = (probe.pos.y = bullets.positions[2 * bullet + 1]);
      box.minX = x - BULLET_RADIUS;
      box.minY = y - BULLET_RADIUS;
      box.maxX = x + BULLET_RADIUS;
      box.maxY = y + BULLET_RADIUS;
      for (const circle of system.search(box)) {
        if (!system.checkCollision(probe, circle)) continue;
        hits.add(bullet, circle.userData.ship);
        break;
      }
    }
  };
}

/** @type {Contender<Stars>[]} */
export const stars = PADDINGS.map((padding) => ({
  library,
  usage: `concave polygons, each pair once; padding ${padding}`,
  start: (scene) => pairs(scene, padding),
}));

/** @type {(scene: Stars, padding: number) => Frame} */
function pairs({ outlines, stars }, padding) {
  const system = new System();
  const bodies = outlines.map(
    (outline, userData) =>
      new Polygon(
        { x: 0, y: 0 },
        outline.map(([x, y]) => ({ x, y })),
        { padding, userData },
      ),
  );
  for (const body of bodies) system.insert(body);
  return (hits) => {
    for (let star = 0; star < stars.count; star++) {
      bodies[star].setPosition(stars.positions[2 * star], stars.positions[2 * star + 1], false);
      bodies[star].setAngle(stars.angles[star]);
    }
    for (let star = 0; star < stars.count; star++) {
      for (const other of system.search(bodies[star].bbox)) {
        if (other.userData > star && system.checkCollision(bodies[star], other))
          hits.add(star, other.userData);
      }
    }
  };
}
