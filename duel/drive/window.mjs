// Plays the native game in a real window. Run it under xvfb-run.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DUEL, expectColliderFile, expectFit, inDuel, nativeState, scratch, start, steerFireAndScore, until } from "./common.mjs";
import { drop } from "./xdnd.mjs";

const KEYS = { left: "Left", thrust: "Up", brake: "Down", fire: "space" };
const xdotool = (...args) => execFileSync("xdotool", args, { encoding: "utf8", timeout: 120_000 });

test("a whole visit in a window, and its replay", async (t) => {
  const { child, lines } = start(DUEL, ["--record", "visit.json"]);
  t.after(() => child.kill());
  const window = xdotool("search", "--sync", "--onlyvisible", "--name", "^duel$").trim();
  xdotool("windowfocus", "--sync", window);
  const game = {
    lines,
    type: (text) => xdotool("type", text),
    hold: (key) => xdotool("keydown", KEYS[key]),
    release: (key) => xdotool("keyup", KEYS[key]),
  };

  xdotool("key", "Down", "Return");
  await steerFireAndScore(game);

  for (const [number, mode] of [["3", "rocks"], ["4", "storm"], ["6", "dig"]]) {
    xdotool("key", "Escape", number, "c");
    await lines.next(new RegExp(`^playing ${mode}`));
    await lines.next(/^8 fitted circles/);
  }

  copyFileSync(inDuel("art/moth.png"), join(scratch, "my ship.png"));
  t.after(await drop(Number(window), join(scratch, "my ship.png")));
  await expectFit(game, "my ship");
  game.type("s");
  expectColliderFile((await lines.next(/^saved (.*my ship\.colliders\.json)$/))[1], "my ship");

  xdotool("key", "Escape");
  const [, state] = await lines.next(/^state (\w+)$/);
  xdotool("key", "Escape");
  await until(() => child.exitCode !== null, () => "the game to quit");
  assert.equal(child.exitCode, 0);
  assert.deepEqual(lines.all.filter((line) => /^(error|warning)|panicked/.test(line)), []);
  assert.equal(nativeState("--replay", join(scratch, "visit.json")), state);
});
