// Plays the web build in headless Chromium, served on localhost by `duel-web serve`.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { Lines, expectColliderFile, expectFit, inDuel, nativeState, start, steerFireAndScore } from "./common.mjs";

const KEYS = { left: "ArrowLeft", thrust: "ArrowUp", brake: "ArrowDown", fire: "Space" };
const SITE = inDuel("../dist");

const server = start(process.env.DUEL_WEB ?? inDuel("../target/debug/duel-web"), ["serve", "--port", "0"]);
after(() => server.child.kill());
const [address] = await server.lines.next(/http:\S+/);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
after(() => browser.close());

// Opens the page, and fails the test if its console shows an error or a warning.
async function visit(t, query, { prepare = () => {}, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 640, height: 400 }, ...options });
  const [lines, errors] = [new Lines(), []];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (entry) => {
    // The software renderer remarks on its own speed.
    if (!/GL Driver Message.*Performance/.test(entry.text())) (entry.type() === "log" ? lines.all : errors).push(entry.text());
  });
  t.after(() => page.close().then(() => assert.deepEqual(errors, [])));
  await page.addInitScript(prepare);
  await page.goto(address + query);
  const type = (text) => page.keyboard.type(text);
  return { page, lines, type, hold: (key) => page.keyboard.down(KEYS[key]), release: (key) => page.keyboard.up(KEYS[key]) };
}

const loaded = (page) => page.locator("#message").waitFor({ state: "hidden" });

function drop(page, name, path, saved = (bytes) => bytes) {
  return page.evaluate(([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, [name, [...saved(readFileSync(path))]]);
}

async function download(page, action) {
  const [file] = await Promise.all([page.waitForEvent("download"), action()]);
  return file.path();
}

test("the site is under 2 MB, and nothing else is served", async () => {
  const bytes = readdirSync(SITE).reduce((sum, name) => sum + statSync(join(SITE, name)).size, 0);
  assert.ok(bytes < 2e6, `${bytes} bytes`);
  assert.equal((await fetch(`${address}..%2fCargo.toml`)).status, 404);
});

test("a visit by keyboard, whose replay ends in the same state natively", async (t) => {
  const game = await visit(t, "");
  const { page, lines } = game;
  await loaded(page);
  assert.deepEqual(await page.locator("canvas").boundingBox(), { x: 0, y: 0, width: 640, height: 400 });
  await game.type("2");
  await steerFireAndScore(game);

  await drop(page, "notes.png", inDuel("Cargo.toml"));
  await lines.next(/^error: notes.png: not a readable PNG/);
  await drop(page, "vaisseau é.png", inDuel("art/moth.png"));
  await expectFit(game, "vaisseau é");
  expectColliderFile(await download(page, () => game.type("s")), "vaisseau é");

  await game.type("p");
  const [, state] = await lines.next(/^state (\w+)$/);
  assert.equal(nativeState("--replay", await download(page, () => page.keyboard.press("F2"))), state);
});

test("a visit by touch", async (t) => {
  const { page, lines } = await visit(t, "", { viewport: { width: 400, height: 800 }, hasTouch: true, isMobile: true });
  await loaded(page);
  const devtools = await page.context().newCDPSession(page);
  const fingers = new Map();
  const touch = (type, touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  const press = async (selector) => {
    const { x, y, width, height } = await page.locator(selector).boundingBox();
    fingers.set(selector, { x: x + width / 2, y: y + height / 2, id: fingers.size });
    await touch("touchStart", [...fingers.values()]);
  };
  const lift = async (selector) => {
    await touch("touchEnd", [fingers.get(selector)]);
    fingers.delete(selector);
  };
  // The second line of the menu, on a canvas that is 250 tall in the middle of the page.
  await page.touchscreen.tap(200, 275 + (440 * 250) / 800);
  await steerFireAndScore({
    lines,
    type: (character) => press(`[data-character=${character}]`).then(() => lift(`[data-character=${character}]`)),
    hold: (key) => press(`[data-key=${KEYS[key]}]`),
    release: (key) => lift(`[data-key=${KEYS[key]}]`),
  });
  await page.setInputFiles("#file", inDuel("art/moth.png"));
  await lines.next(/^default fit, match: moth/);
});

for (const [mode, seconds] of [["duel", "60"], ["rocks", "60"], ["storm", "2"], ["lab", "10"], ["dig", "60"]]) {
  test(`${mode} ends in the same state as it does natively`, async (t) => {
    const { lines } = await visit(t, `?headless&mode=${mode}&seed=7&seconds=${seconds}`);
    const [, state] = await lines.next(/^state (\w+)$/);
    assert.equal(state, nativeState("--mode", mode, "--seed", "7", "--seconds", seconds));
  });
}

for (const [encoding, mark] of [["utf8", ""], ["utf16le", "\ufeff"]]) {
  test(`a dropped replay in ${encoding} ends in the same state as it does natively`, async (t) => {
    const { page, lines } = await visit(t, "");
    const replay = inDuel("tests/version-1.replay.json");
    await loaded(page);
    await drop(page, "game.json", replay, (bytes) => Buffer.from(mark + bytes, encoding));
    assert.equal((await lines.next(/^state (\w+)$/))[1], nativeState("--replay", replay));
  });
}

test("without WebGL the page says so", async (t) => {
  const { page } = await visit(t, "", { prepare: () => void (HTMLCanvasElement.prototype.getContext = () => null) });
  await page.getByText("This game needs WebGL").waitFor();
});

test("a bad option is named", async (t) => {
  const { page } = await visit(t, "?mode=<b>chess");
  await page.getByText("invalid value '<b>chess'").waitFor();
});
