// What the window's and the browser's checks share. They wait for lines that the game prints,
// never for a length of time, so that a slow machine only makes them slow.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const inDuel = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
export const DUEL = process.env.DUEL ?? inDuel("../target/debug/duel");
export const scratch = mkdtempSync(join(tmpdir(), "duel-"));
after(() => rmSync(scratch, { recursive: true }));

export async function until(condition, describe) {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(50)) {
    const value = await condition();
    if (value) return value;
  }
  assert.fail(`gave up waiting for ${describe()}`);
}

export class Lines {
  all = [];
  #read = 0;

  // Waits for a matching line after the last one that was waited for.
  next(pattern) {
    const find = () => {
      const index = this.all.findIndex((line, at) => at >= this.#read && pattern.test(line));
      if (index >= 0) this.#read = index + 1;
      return this.all[index]?.match(pattern);
    };
    return until(find, () => `${pattern} after:\n${this.all.slice(-15).join("\n")}`);
  }
}

// Starts a program whose output is collected. The caller stops it.
export function start(program, args, env = {}) {
  const child = spawn(program, args, { cwd: scratch, env: { ...process.env, ...env } });
  const lines = new Lines();
  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on("line", (line) => lines.all.push(line));
  return { child, lines };
}

// The state hash of a native headless game.
export function nativeState(...args) {
  const output = execFileSync(DUEL, ["--headless", ...args], { encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });
  return output.match(/^state (\w+)\n$(?!.)/m)[1];
}

// Pauses, reads how the player stands, and goes on.
export async function playerStatus({ lines, type }) {
  await type("p");
  const [, score, x, y, facing] = (await lines.next(/^player: score (\d+).* at \((\d+), (\d+)\) facing (\d+)/)).map(Number);
  await type("p");
  return { score, x, y, facing };
}

// Holds keys until the player's status passes a test.
export async function holdUntil(game, keys, test) {
  for (const key of keys) await game.hold(key);
  await until(async () => test(await sleep(200).then(() => playerStatus(game))), () => `${test} with ${keys} held`);
  for (const key of keys) await game.release(key);
}

// In a duel for two nobody flies the enemy, so a player who spins and fires is sure to hit it.
export async function steerFireAndScore(game) {
  await game.lines.next(/^playing duel/);
  assert.deepEqual(await playerStatus(game), { score: 0, x: 160, y: 100, facing: 180 });
  await holdUntil(game, ["thrust"], ({ x, y }) => x === 160 && y !== 100);
  await holdUntil(game, ["left"], ({ facing }) => facing !== 180);
  await holdUntil(game, ["brake", "left", "fire"], ({ score }) => score > 0);
  assert.ok(game.lines.all.some((line) => /player hit enemy: (hull|left gun|right gun)$/.test(line)));
}

// After a picture of this name has been dropped: it gets the default fit, and + turns to circles.
export async function expectFit({ lines, type }, name) {
  const [, match] = await lines.next(new RegExp(`^default fit, match: ${name} ([\\d.]+), worst [\\d.]+ px$`));
  assert.ok(match >= 0.95 && match <= 1, `a match of ${match}`);
  await type("+");
  await lines.next(/^24 fitted circles/);
}

export function expectColliderFile(path, name) {
  const { format, frames } = JSON.parse(readFileSync(path, "utf8"));
  assert.deepEqual([format, frames[0].name, frames[0].size], ["graze2d", name, [64, 64]]);
  assert.ok(frames[0].parts.length > 16 && frames[0].parts.every((part) => part.type === "circle"));
}
