// Plays the web build in Chromium and Firefox, with a keyboard and a mouse. Run it under xvfb-run.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { expectColliderFile, expectFit, inDuel, nativeState, steerFireAndScore, until } from "./common.mjs";
import { address, download, drop, loaded, shows, visit } from "./pages.mjs";

const SITE = inDuel("../dist");
const MOTH = readFileSync(inDuel("art/moth.png"));

test("the site is under 2 MB, and nothing else is served", async () => {
  const bytes = readdirSync(SITE).reduce((sum, name) => sum + statSync(join(SITE, name)).size, 0);
  assert.ok(bytes < 2e6, `${bytes} bytes`);
  assert.equal((await fetch(`${address}..%2fCargo.toml`)).status, 404);
});

for (const browser of ["chromium", "firefox"]) {
  test(`${browser}: a visit by keyboard, whose replay ends in the same state natively`, async (t) => {
    const game = await visit(t, browser, "");
    const { page, lines } = game;
    await loaded(page);
    assert.deepEqual(await (await page.$("canvas")).boundingBox(), { x: 0, y: 0, width: 640, height: 400 });
    await game.type("2");
    await steerFireAndScore(game);

    await drop(page, ["notes.png", readFileSync(inDuel("Cargo.toml"))]);
    await lines.next(/^error: notes.png: not a readable PNG/);
    await drop(page, ["a.png", MOTH], ["b.png", MOTH]);
    await lines.next(/^error: 2 files were dropped/);
    await drop(page, ["vaisseau é.png", MOTH]);
    await expectFit(game, "vaisseau é");
    expectColliderFile(await download("vaisseau é.colliders.json", () => game.type("s")), "vaisseau é");

    await game.type("p");
    const [, state] = await lines.next(/^state (\w+)$/);
    assert.equal(nativeState("--replay", await download("duel.replay.json", () => page.keyboard.press("F2"))), state);
  });

  for (const [mode, seconds] of [["duel", "60"], ["rocks", "60"], ["storm", "2"], ["lab", "10"], ["dig", "60"]]) {
    test(`${browser}: ${mode} ends in the same state as it does natively`, async (t) => {
      const { lines } = await visit(t, browser, `?headless&mode=${mode}&seed=7&seconds=${seconds}`);
      const [, state] = await lines.next(/^state (\w+)$/);
      assert.equal(state, nativeState("--mode", mode, "--seed", "7", "--seconds", seconds));
    });
  }

  test(`${browser}: the game's keys work on any layout, and the browser keeps its own`, async (t) => {
    const { page, lines } = await visit(t, browser, "?mode=duel");
    await loaded(page);
    const isTaken = (init) => page.$eval("canvas", (canvas, init) => {
      const send = (type) => canvas.dispatchEvent(new KeyboardEvent(type, { ...init, bubbles: true, cancelable: true }));
      return [!send("keydown"), send("keyup")][0];
    }, init);
    for (const key of ["F1", "F5", "F11", "F12", "Tab"]) assert.equal(await isTaken({ code: key, key }), false, key);
    assert.equal(await isTaken({ code: "KeyR", key: "r", metaKey: true }), false);
    assert.equal(await isTaken({ code: "Space", key: " " }), true);
    await isTaken({ code: "KeyC", key: "с" });
    await lines.next(/^8 fitted circles/);
    await isTaken({ code: "KeyP", key: "ย" });
    await lines.next(/^duel after .* with 8 fitted circles/);
  });
}

test("the Open button on the canvas brings up the file chooser", async (t) => {
  const { page, lines } = await visit(t, "chromium", "");
  await loaded(page);
  let chooser;
  page.waitForFileChooser().then((opened) => (chooser = opened));
  // The button is there once the first frame has been drawn.
  await until(() => chooser ?? page.mouse.click(50, 392), () => "the chooser");
  await chooser.accept([inDuel("art/player.png")]);
  await lines.next(/^default fit, match: player/);
});

for (const [encoding, mark] of [["utf8", ""], ["utf16le", "\ufeff"]]) {
  test(`a dropped replay in ${encoding} ends in the same state as it does natively`, async (t) => {
    const { page, lines } = await visit(t, "chromium", "");
    const replay = inDuel("tests/version-1.replay.json");
    await loaded(page);
    await drop(page, ["game.json", Buffer.from(mark + readFileSync(replay), encoding)]);
    assert.equal((await lines.next(/^state (\w+)$/))[1], nativeState("--replay", replay));
  });
}

const running = (script) => (page) => page.evaluateOnNewDocument(script);
const serving = (file, body) => async (page) => {
  await page.setRequestInterception(true);
  page.on("request", (request) => (request.url().endsWith(file) ? request.respond({ body }) : request.continue()));
};

for (const [cause, query, prepare] of [
  ["This game needs WebGL", "", running(() => void (HTMLCanvasElement.prototype.getContext = () => null))],
  ["This game needs WebAssembly, which", "", running(() => delete window.WebAssembly)],
  ["This game needs WebAssembly SIMD", "", running(() => void (WebAssembly.validate = () => false))],
  ["duel.wasm: the file is damaged or incomplete", "", serving("duel.wasm", readFileSync(join(SITE, "duel.wasm")).subarray(0, 9000))],
  ["gl.js could not be loaded", "", serving("gl.js", "")],
  ["invalid value '<b>chess' for 'mode'", "?mode=<b>chess"],
]) {
  test(`a start that fails says: ${cause}`, async (t) => {
    await shows((await visit(t, "chromium", query, { prepare })).page, "#message", cause);
  });
}
