// rapier's JavaScript build, with colliders that have no rigid body.

import rapier from "@dimforge/rapier2d-compat";
import { BULLET_RADIUS, SHIP } from "./scenes.js";

/** @import { Contender, Frame, Movers, Stars, Storm } from "./scenes.js" */

const library = "rapier";
const ORIGIN = { x: 0, y: 0 };

await rapier.init();

/**
 * Makes a world of colliders, and a function that gives them their poses and steps it.
 * @param {rapier.ColliderDesc[]} descriptions
 * @param {Movers} movers
 */
function populate(descriptions, movers) {
  const world = new rapier.World(ORIGIN);
  const colliders = descriptions.map((description) => world.createCollider(description));
  const numbers = new Map(colliders.map((collider, index) => [collider.handle, index]));
  const at = { x: 0, y: 0 };
  const step = (/** @type {rapier.EventQueue | undefined} */ events) => {
    for (let index = 0; index < movers.count; index++) {
      at.x = movers.positions[2 * index];
      at.y = movers.positions[2 * index + 1];
      colliders[index].setTranslation(at);
      colliders[index].setRotation(movers.angles[index]);
    }
    world.step(events);
  };
  return { world, step, numberOf: (/** @type {number} */ handle) => numbers.get(handle) ?? -1 };
}

/** @type {Contender<Storm>[]} */
export const storm = [
  { library, usage: "the ships, probed with each bullet", start: withBalls },
  { library, usage: "ships grown by a bullet's radius, probed with points", start: withPoints },
];

/** @type {(ships: Movers, grown: number) => ReturnType<typeof populate>} */
function fleet(ships, grown) {
  const circles = SHIP.map(([, , radius]) => new rapier.Ball(radius + grown));
  const centers = SHIP.map(([x, y]) => ({ x, y }));
  return populate(
    Array.from({ length: ships.count }, () => rapier.ColliderDesc.compound(circles, centers, [0, 0, 0])),
    ships,
  );
}

/** @type {(scene: Storm) => Frame} */
function withBalls({ ships, bullets }) {
  const { world, step, numberOf } = fleet(ships, 0);
  const [at, ball] = [{ x: 0, y: 0 }, new rapier.Ball(BULLET_RADIUS)];
  return (hits) => {
    step(undefined);
    for (let bullet = 0; bullet < bullets.count; bullet++) {
      at.x = bullets.positions[2 * bullet];
      at.y = bullets.positions[2 * bullet + 1];
      const ship = world.intersectionWithShape(at, 0, ball);
      if (ship) hits.add(bullet, numberOf(ship.handle));
    }
  };
}

/** @type {(scene: Storm) => Frame} */
function withPoints({ ships, bullets }) {
  const { world, step, numberOf } = fleet(ships, BULLET_RADIUS);
  const at = { x: 0, y: 0 };
  return (hits) => {
    step(undefined);
    let bullet = 0;
    const first = (/** @type {rapier.Collider} */ ship) => {
      hits.add(bullet, numberOf(ship.handle));
      return false;
    };
    for (; bullet < bullets.count; bullet++) {
      at.x = bullets.positions[2 * bullet];
      at.y = bullets.positions[2 * bullet + 1];
      world.intersectionsWithPoint(at, first);
    }
  };
}

/** @type {Contender<Stars>[]} */
export const stars = [
  { library, usage: "sensors of convex pieces, by their events", start: (scene) => sensors(scene, kites) },
  { library, usage: "sensors of outlines, by their events", start: (scene) => sensors(scene, rim) },
];

/**
 * A kite from the middle to each tip.
 * @param {number[][]} outline
 */
function kites(outline) {
  const pieces = Array.from({ length: 12 }, (_, tip) => {
    const corners = [0, 0, ...outline[(2 * tip + 23) % 24], ...outline[2 * tip], ...outline[2 * tip + 1]];
    return new rapier.ConvexPolygon(Float32Array.from(corners), true);
  });
  return rapier.ColliderDesc.compound(pieces, Array(12).fill(ORIGIN), Array(12).fill(0));
}

/**
 * No star can hold a whole other, so their outlines are enough.
 * @param {number[][]} outline
 */
function rim(outline) {
  return rapier.ColliderDesc.polyline(Float32Array.from([...outline, outline[0]].flat()));
}

/** @type {(scene: Stars, describe: (outline: number[][]) => rapier.ColliderDesc) => Frame} */
function sensors({ outlines, stars }, describe) {
  const descriptions = outlines.map((outline) =>
    describe(outline)
      .setSensor(true)
      .setActiveCollisionTypes(rapier.ActiveCollisionTypes.ALL | rapier.ActiveCollisionTypes.FIXED_FIXED)
      .setActiveEvents(rapier.ActiveEvents.COLLISION_EVENTS),
  );
  const { step, numberOf } = populate(descriptions, stars);
  const events = new rapier.EventQueue(true);
  /** @type {Set<number>} */
  const touching = new Set();
  return (hits) => {
    step(events);
    events.drainCollisionEvents((first, second, began) => {
      const [a, b] = [numberOf(first), numberOf(second)];
      touching[began ? "add" : "delete"](Math.min(a, b) * stars.count + Math.max(a, b));
    });
    for (const pair of touching) hits.add(Math.floor(pair / stars.count), pair % stars.count);
  };
}
