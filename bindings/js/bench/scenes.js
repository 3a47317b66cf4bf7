// The two scenes, as `bench/scenes` in the repository's root has them, and exact geometry that
// judges a hit on which two contenders differ.

/** A ship's circles, as x, y and radius: a hull and two engines. */
export const SHIP = /** @type {const} */ ([
  [0, 0, 8],
  [-6, 6, 3],
  [6, 6, 3],
]);
export const BULLET_RADIUS = 2;

/**
 * A linear congruential generator, so that every run has the same scene.
 * @param {number} seed
 * @returns {(min: number, max: number) => number}
 */
function seeded(seed) {
  return (min, max) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return min + ((max - min) * seed) / 2 ** 32;
  };
}

/** Things that drift, turn and bounce, in one array for each property. */
export class Movers {
  /**
   * @param {ReturnType<typeof seeded>} random
   * @param {number} count
   * @param {[number, number]} size
   */
  constructor(random, count, size) {
    this.count = count;
    this.size = size;
    this.positions = Float32Array.from({ length: 2 * count }, (_, index) => random(0, size[index % 2]));
    this.angles = Float32Array.from({ length: count }, () => random(0, 2 * Math.PI));
    this.spins = this.angles.map(() => random(-0.05, 0.05));
    this.moves = new Float32Array(2 * count);
    for (let index = 0; index < count; index++) {
      const [heading, speed] = [random(0, 2 * Math.PI), random(0.5, 2)];
      this.moves.set([speed * Math.cos(heading), speed * Math.sin(heading)], 2 * index);
    }
  }

  advance() {
    const { positions, moves, angles, spins, size } = this;
    for (let index = 0; index < positions.length; index++) {
      positions[index] += moves[index];
      if (moves[index] < 0 ? positions[index] < 0 : positions[index] > size[index % 2]) moves[index] *= -1;
    }
    for (let index = 0; index < angles.length; index++)
      angles[index] = (angles[index] + spins[index]) % (2 * Math.PI);
  }

  /**
   * @param {number} index
   * @param {readonly number[]} point
   * @returns {number[]}
   */
  toWorld(index, [x, y]) {
    const [cos, sin] = [Math.cos(this.angles[index]), Math.sin(this.angles[index])];
    return [this.positions[2 * index] + x * cos - y * sin, this.positions[2 * index + 1] + x * sin + y * cos];
  }
}

/** 10,000 still bullets against 200 turning ships. A hit is a bullet and any ship that it touches. */
export class Storm {
  constructor() {
    const random = seeded(10);
    this.ships = new Movers(random, 200, [1920, 1080]);
    this.bullets = new Movers(random, 10_000, [1920, 1080]);
  }

  advance() {
    this.ships.advance();
    this.bullets.advance();
  }

  /**
   * What two contenders must both have found.
   * @param {number} bullet
   */
  keyOf(bullet) {
    return bullet;
  }

  /**
   * The gap, or below zero the depth.
   * @param {number} bullet
   * @param {number} ship
   */
  gap(bullet, ship) {
    const [x, y] = this.bullets.positions.subarray(2 * bullet);
    const gaps = SHIP.map((circle) => {
      const center = this.ships.toWorld(ship, circle);
      return Math.hypot(center[0] - x, center[1] - y) - circle[2] - BULLET_RADIUS;
    });
    return Math.min(...gaps);
  }
}

/** 2,000 turning stars of 24 vertices, no two alike. A hit is two that overlap. */
export class Stars {
  constructor() {
    const random = seeded(30);
    /** The even vertices are the tips. */
    this.outlines = Array.from({ length: 2000 }, () =>
      Array.from({ length: 24 }, (_, index) => {
        const radius = index % 2 === 0 ? random(16, 20) : random(8, 10);
        return [Math.cos, Math.sin].map((part) => Math.fround(radius * part((index * Math.PI) / 12)));
      }),
    );
    this.stars = new Movers(random, 2000, [2800, 2800]);
  }

  advance() {
    this.stars.advance();
  }

  /**
   * @param {number} a
   * @param {number} b
   */
  keyOf(a, b) {
    return Math.min(a, b) * this.stars.count + Math.max(a, b);
  }

  /**
   * The gap, or below zero the depth of the deepest vertex. Edges that cross with no vertex inside
   * give their nearest vertex's distance as a depth.
   * @param {number} a
   * @param {number} b
   */
  gap(a, b) {
    const [first, second] = [a, b].map((star) =>
      this.outlines[star].map((point) => this.stars.toWorld(star, point)),
    );
    const nearest = Math.min(
      ...first.map((it) => signedDistance(it, second)),
      ...second.map((it) => signedDistance(it, first)),
    );
    const cross = edges(first).some(([p, q]) =>
      edges(second).some(([r, s]) => side(p, q, r) * side(p, q, s) < 0 && side(r, s, p) * side(r, s, q) < 0),
    );
    return cross ? -Math.abs(nearest) : nearest;
  }
}

/** @param {number[][]} ring */
const edges = (ring) => ring.map((point, index) => [point, ring[(index + 1) % ring.length]]);

/** @type {(a: number[], b: number[], point: number[]) => number} */
const side = (a, b, point) => (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0]);

/**
 * @param {number[]} point
 * @param {number[][]} ring
 */
function signedDistance(point, ring) {
  let [least, sign] = [Infinity, 1];
  for (const [a, b] of edges(ring)) {
    const [dx, dy, px, py] = [b[0] - a[0], b[1] - a[1], point[0] - a[0], point[1] - a[1]];
    const along = Math.max(0, Math.min(1, (px * dx + py * dy) / (dx * dx + dy * dy)));
    least = Math.min(least, Math.hypot(px - along * dx, py - along * dy));
    if (a[1] > point[1] !== b[1] > point[1] && side(a, b, point) * dy > 0) sign = -sign;
  }
  return sign * least;
}

/** The two numbers of each hit of a frame. */
export class Hits {
  numbers = new Int32Array(1 << 16);
  length = 0;

  /**
   * @param {number} first
   * @param {number} second
   */
  add(first, second) {
    this.numbers[this.length++] = first;
    this.numbers[this.length++] = second;
  }
}

/** @typedef {(hits: Hits) => void} Frame Writes the scene's poses, and reads every hit. */

/**
 * One way to use a library.
 * @template S
 * @typedef {{ library: string, usage: string, start: (scene: S) => Frame }} Contender
 */
