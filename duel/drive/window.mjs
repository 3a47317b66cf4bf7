// Plays the native game in a real window. Run it under xvfb-run.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DUEL, expectColliderFile, expectFit, inDuel, nativeState, scratch, start, steerFireAndScore, until } from "./common.mjs";
import { drop } from "./xdnd.mjs";

const KEYS = { left: "Left", thrust: "Up", brake: "Down", fire: "space" };
const xdotool = (...args) => execFileSync("xdotool", args, { encoding: "utf8", timeout: 120_000 });

function openWindow(t, args, env) {
  const { child, lines } = start(DUEL, args, env);
  t.after(() => child.kill() && once(child, "exit"));
  const window = xdotool("search", "--sync", "--onlyvisible", "--name", "^duel$").trim();
  xdotool("windowfocus", "--sync", window);
  return { child, lines, window };
}

test("a whole visit in a window, and its replay", async (t) => {
  const { child, lines, window } = openWindow(t, ["--record", "visit.json"]);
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

test("the Open button takes a picture from the desktop's chooser", async (t) => {
  // With no desktop portal to be had, the chooser is zenity: here, one that answers at once.
  writeFileSync(join(scratch, "zenity"), `#!/bin/sh\necho '${inDuel("art/player.png")}'\n`, { mode: 0o755 });
  const { lines, window } = openWindow(t, [], { PATH: scratch, DBUS_SESSION_BUS_ADDRESS: `unix:path=${scratch}/no-bus` });
  // The button is there once the first frame has been drawn.
  const click = () => xdotool("mousemove", "--window", window, "100", "784", "click", "1");
  await until(() => lines.all.length > 0 || void click(), () => "the chooser");
  await lines.next(/^default fit, match: player/);
});

for (const layout of ["ru", "gr"]) {
  test(`the keys work on the layout ${layout}`, async (t) => {
    const { lines } = openWindow(t, ["--mode=duel", "--players=2"]);
    // The server takes a new keyboard's layout at its first stroke.
    xdotool("key", "shift");
    execFileSync("setxkbmap", [layout]);
    t.after(() => execFileSync("setxkbmap", ["us"]));
    const [c, p, d] = ["54", "33", "40"];
    xdotool("key", c);
    await lines.next(/^8 fitted circles/);
    xdotool("keydown", d);
    const hasTurned = async () => {
      xdotool("key", p);
      const [, facing] = await lines.next(/^enemy: .* facing (\d+)/);
      xdotool("key", p, "keyup", d, "keydown", d);
      return facing !== "180";
    };
    await until(hasTurned, () => "the second player to turn");
    xdotool("keyup", d);
  });
}
