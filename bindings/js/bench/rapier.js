// rapier's JavaScript build, with colliders that have no rigid body.

import rapier from "@dimforge/rapier2d-compat";
import { BULLET_RADIUS, SHIP } from "./scenes.js";

/** @import { Contender, Movers, Stars, Storm } from "./scenes.js" */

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

/** @type {(scene: Storm) => Contender[]} */
export function storm({ ships, bullets }) {
  /** @type {(grown: number) => rapier.ColliderDesc[]} */
  const fleet = (grown) => {
    const circles = SHIP.map(([, , radius]) => new rapier.Ball(radius + grown));
    return Array.from({ length: ships.count }, () =>
      rapier.ColliderDesc.compound(
        circles,
        SHIP.map(([x, y]) => ({ x, y })),
        [0, 0, 0],
      ),
    );
  };
  const at = { x: 0, y: 0 };
  const ball = new rapier.Ball(BULLET_RADIUS);
  const exact = populate(fleet(0), ships);
  /** @type {Contender["frame"]} */
  const withBalls = (hits) => {
    exact.step(undefined);
    for (let bullet = 0; bullet < bullets.count; bullet++) {
      at.x = bullets.positions[2 * bullet];
      at.y = bullets.positions[2 * bullet + 1];
      const ship = exact.world.intersectionWithShape(at, 0, ball);
      if (ship) hits.add(bullet, exact.numberOf(ship.handle));
    }
  };

  const grown = populate(fleet(BULLET_RADIUS), ships);
  /** @type {Contender["frame"]} */
  const withPoints = (hits) => {
    grown.step(undefined);
    let bullet = 0;
    const first = (/** @type {rapier.Collider} */ ship) => (
      hits.add(bullet, grown.numberOf(ship.handle)),
      false
    );
    for (; bullet < bullets.count; bullet++) {
      at.x = bullets.positions[2 * bullet];
      at.y = bullets.positions[2 * bullet + 1];
      grown.world.intersectionsWithPoint(at, first);
    }
  };
  return [
    { library, usage: "the ships, probed with each bullet", frame: withBalls },
    { library, usage: "ships grown by a bullet's radius, probed with points", frame: withPoints },
  ];
}

/** @type {(scene: Stars) => Contender[]} */
export function stars(scene) {
  /** @type {(points: number[][]) => rapier.Shape} */
  const convex = (points) => new rapier.ConvexPolygon(Float32Array.from(points.flat()), true);
  /** A kite from the middle to each tip. */
  const kites = (/** @type {number[][]} */ outline) => {
    const pieces = Array.from({ length: 12 }, (_, tip) =>
      convex([[0, 0], outline[(2 * tip + 23) % 24], outline[2 * tip], outline[2 * tip + 1]]),
    );
    return rapier.ColliderDesc.compound(
      pieces,
      pieces.map(() => ORIGIN),
      pieces.map(() => 0),
    );
  };
  /** No star can hold a whole other, so their outlines are enough. */
  const rim = (/** @type {number[][]} */ outline) =>
    rapier.ColliderDesc.polyline(Float32Array.from([...outline, outline[0]].flat()));
  return [
    { library, usage: "sensors of convex pieces, by their events", frame: sensors(scene, kites) },
    { library, usage: "sensors of outlines, by their events", frame: sensors(scene, rim) },
  ];
}

/** @type {(scene: Stars, describe: (outline: number[][]) => rapier.ColliderDesc) => Contender["frame"]} */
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
