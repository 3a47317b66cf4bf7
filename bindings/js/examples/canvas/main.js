// Rocks: shoot them to pieces, in a world that wraps around. The colliders are the art.

import { BulletHits, draw, init, polygon, Shape, toWorld, World } from "graze2d";

/** @import { Body } from "graze2d" */
/** @typedef {{ by: { x: number, y: number }, turn: number }} Drift How a body moves in each frame. */

await init();

const [WIDTH, HEIGHT] = [800, 600];
const [SHIP, ROCKS] = [1, 2];
const MAX_SHOTS = 64;
const FRAME_MS = 1000 / 60;

/** @type {World<Drift>} */
export const world = new World({ wrap: { x: WIDTH, y: HEIGHT } });
export const game = { score: 0, lives: 0, wave: 0, safeFor: 0, reload: 0 };
const hull = new Shape(polygon([16, 0, -12, 11, -6, 0, -12, -11]));
/** @type {Body<Drift>} */
let ship;

// Shots are not bodies. They stay in these arrays, of which the first `count` are flying.
const shots = {
  positions: new Float32Array(2 * MAX_SHOTS),
  moves: new Float32Array(2 * MAX_SHOTS),
  count: 0,
  radius: 1.5,
  mask: ROCKS,
};
const ages = new Uint8Array(MAX_SHOTS);
/** @type {BulletHits<Drift>} */
const hits = new BulletHits();

/** @type {(min: number, max: number) => number} */
const random = (min, max) => min + Math.random() * (max - min);

/** @type {(corners: number, min: number, max: number) => { x: number, y: number }[]} */
function ring(corners, min, max) {
  return Array.from({ length: corners }, (_, corner) => {
    const [angle, radius] = [(2 * Math.PI * corner) / corners, random(min, max)];
    return { x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
  });
}

/** @type {(at: { x: number, y: number }, size: number) => void} */
function addRock(at, size) {
  const holes = size > 40 ? [ring(6, 0.2 * size, 0.35 * size)] : [];
  const data = { by: { x: random(-40, 40) / size, y: random(-40, 40) / size }, turn: random(-0.02, 0.02) };
  world.insert(new Shape(polygon(ring(14, 0.55 * size, size), { holes })), {
    at,
    layers: ROCKS,
    mask: SHIP,
    data,
  });
}

function start() {
  world.clear();
  shots.count = 0;
  Object.assign(game, { score: 0, lives: 3, wave: 0, safeFor: 120 });
  const data = { by: { x: 0, y: 0 }, turn: 0 };
  ship = world.insert(hull, {
    at: [WIDTH / 2, HEIGHT / 2],
    angle: -Math.PI / 2,
    layers: SHIP,
    mask: ROCKS,
    data,
  });
}

/** @type {Set<string>} */
const held = new Set();
addEventListener("keyup", (event) => held.delete(event.code));
addEventListener("blur", () => held.clear());
addEventListener("keydown", (event) => {
  held.add(event.code);
  if (event.code === "Enter" && game.lives === 0) start();
});

function steer() {
  const [cos, sin] = [Math.cos(ship.angle), Math.sin(ship.angle)];
  const [{ by }, thrust] = [ship.data, held.has("ArrowUp") ? 0.12 : 0];
  by.x = 0.99 * by.x + thrust * cos;
  by.y = 0.99 * by.y + thrust * sin;
  ship.data.turn = 0.07 * (Number(held.has("ArrowRight")) - Number(held.has("ArrowLeft")));
  if (--game.reload < 0 && held.has("Space") && shots.count < MAX_SHOTS) {
    const nose = toWorld(ship.pose, [16, 0]);
    shots.positions.set([nose.x, nose.y], 2 * shots.count);
    shots.moves.set([by.x + 12 * cos, by.y + 12 * sin], 2 * shots.count);
    ages[shots.count++] = 0;
    game.reload = 6;
  }
}

function flyShots() {
  const { positions, moves } = shots;
  for (const { bullet, body } of world.castBullets(shots, hits)) {
    ages[bullet] = 100;
    // Another shot may have broken it in this frame.
    if (!body.exists) continue;
    const size = body.shape.reach;
    if (size > 20) for (let piece = 0; piece < 2; piece++) addRock(body.position, 0.58 * size);
    world.remove(body);
    game.score += 10;
  }
  let kept = 0;
  for (let shot = 0; shot < shots.count; shot++) {
    if (ages[shot] > 35) continue;
    positions[2 * kept] = (positions[2 * shot] + moves[2 * shot] + WIDTH) % WIDTH;
    positions[2 * kept + 1] = (positions[2 * shot + 1] + moves[2 * shot + 1] + HEIGHT) % HEIGHT;
    moves.copyWithin(2 * kept, 2 * shot, 2 * shot + 2);
    ages[kept++] = ages[shot] + 1;
  }
  shots.count = kept;
}

function update() {
  if (ship.exists) steer();
  if (world.size === Number(ship.exists)) {
    game.safeFor = 120;
    for (let rock = ++game.wave + 4; rock > 0; rock--)
      addRock({ x: random(0, WIDTH), y: random(-90, 90) }, 60);
  }

  // A frame: move the bodies, cast the bullets, and then step for the events.
  for (const body of world) body.moveBy(body.data);
  flyShots();
  if (ship.exists) ship.muted = --game.safeFor > 0;
  for (const { phase } of world.step()) {
    // By their layers, only the ship and a rock can meet.
    if (phase !== "begin" || game.safeFor > 0) continue;
    game.safeFor = 120;
    if (--game.lives === 0) world.remove(ship);
  }
}

const context = /** @type {CanvasRenderingContext2D} */ (document.querySelector("canvas")?.getContext("2d"));

function render() {
  context.clearRect(0, 0, WIDTH, HEIGHT);
  // A body on an edge also shows on the far side.
  for (const x of [-WIDTH, 0, WIDTH]) {
    for (const y of [-HEIGHT, 0, HEIGHT]) {
      context.setTransform(1, 0, 0, 1, x, y);
      draw(context, world, { color: "#aab4cc", lineWidth: 2 });
      if (ship.exists)
        draw(context, ship, { color: game.safeFor > 0 ? "#ffd54a" : "#3ddc84", lineWidth: 2.5 });
    }
  }
  context.resetTransform();
  context.fillStyle = "#fff";
  for (let shot = 0; shot < shots.count; shot++)
    context.fillRect(shots.positions[2 * shot] - 1.5, shots.positions[2 * shot + 1] - 1.5, 3, 3);
  context.font = "18px sans-serif";
  context.fillText(`Score ${game.score}    Lives ${game.lives}    Wave ${game.wave}`, 16, 30);
  context.fillText(
    game.lives > 0 ? "← → turn    ↑ thrust    Space fire" : "Game over. Press Enter to play again.",
    16,
    HEIGHT - 18,
  );
}

let played = performance.now();
start();
requestAnimationFrame(function frame(now) {
  // The game's speed does not follow the screen's, and it skips the time in which its tab was hidden.
  for (played = Math.max(played, now - 100); played < now; played += FRAME_MS) update();
  render();
  requestAnimationFrame(frame);
});
