// Plays the web build by touch, in Chromium made up as a phone.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { expectColliderFile, inDuel, steerFireAndScore, until } from "./common.mjs";
import { KEYS, download, loaded, shows, visit } from "./pages.mjs";

/**
 * Opens the page on a phone, and gives fingers to play it with.
 * @param {import("node:test").TestContext} t
 * @param {string} query
 * @param {[number, number]} size
 */
async function visitByTouch(t, query, [width, height] = [390, 750]) {
  const { page, lines } = await visit(t, "chromium", query, { viewport: { width, height, hasTouch: true, isMobile: true } });
  await loaded(page);
  const middle = async (selector) => {
    const { x, y, width, height } = await (await page.waitForSelector(selector, { visible: true })).boundingBox();
    return [x + width / 2, y + height / 2];
  };
  const fingers = new Map();
  const pad = (key) => middle(`[data-key=${KEYS[key]}]`);
  const type = async (key) => page.touchscreen.tap(...(await middle(`#tools [value="${key}"]`)));
  const hold = async (key) => fingers.set(key, await page.touchscreen.touchStart(...(await pad(key))));
  const slide = async (from, to) => fingers.get(from).move(...(await pad(to)));
  return { page, lines, type, hold, slide, release: (key) => fingers.get(key).end() };
}

test("a visit by touch", async (t) => {
  const game = await visitByTouch(t, "");
  await shows(game.page, "#readout", "cargo add graze2d");
  await game.type("2");
  await steerFireAndScore(game);
});

test("a thumb that slides from left to right turns right, and each file starts from a click", async (t) => {
  const { page, lines, type, hold, slide, release } = await visitByTouch(t, "?mode=duel&players=2");
  await page.evaluate(() => {
    window.causes = [];
    for (const { prototype } of [HTMLAnchorElement, HTMLInputElement]) {
      prototype.click = function () {
        window.causes.push(window.event?.type);
        HTMLElement.prototype.click.call(this);
      };
    }
  });
  const twoFrames = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(() => requestAnimationFrame(done), 50))));
  await hold("left").then(twoFrames);
  await slide("left", "right").then(twoFrames).then(twoFrames);
  await release("left").then(twoFrames);
  assert.equal(await page.$("#tools [value=s]"), null, "only the Lab has a collider to save");
  const replay = await download("duel.replay.json", () => type("F2"));
  const held = JSON.parse(readFileSync(replay, "utf8")).steps.map(({ hold }) => hold[1]);
  assert.match(held.join(), /^,?L,(LR,)?R,$/);

  await type("Escape");
  const [chooser] = await Promise.all([page.waitForFileChooser(), type("l")]);
  await chooser.accept([inDuel("art/moth.png")]);
  await lines.next(/^default fit, match: moth/);
  await type("+");
  expectColliderFile(await download("moth.colliders.json", () => type("s")), "moth");
  assert.deepEqual(await page.evaluate(() => window.causes), ["click", "click", "click"]);
});

for (const size of [[360, 640], [844, 390], [667, 335]]) {
  test(`at ${size.join("x")} text can be read, names no key, and nothing covers anything`, async (t) => {
    const { page, type } = await visitByTouch(t, "?bullets=1000", size);
    for (const [keys, sign] of [[[], "graze2d"], [["4"], "1,000 bullets"], [["Escape", "5"], "solid pixels"]]) {
      for (const key of keys) await type(key);
      await shows(page, "#readout", sign);
      await until(() => page.$eval("canvas", (canvas) => canvas.width === canvas.clientWidth), () => "the canvas to fit its cell");
      const boxes = await page.$$eval("canvas, #readout, button", (all) => all.filter((element) => element.checkVisibility()).map((element) => {
        const { left, top, right, bottom } = element.getBoundingClientRect();
        return { left, top, right, bottom, text: element.textContent, font: parseFloat(getComputedStyle(element).fontSize) };
      }));
      for (const a of boxes) {
        const covers = (b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        const isOnScreen = a.left >= 0 && a.top >= 0 && a.right <= size[0] && a.bottom <= size[1];
        assert.ok(isOnScreen && a.font >= 13 && a.bottom - a.top >= 44 && !boxes.some(covers), JSON.stringify(a));
        assert.doesNotMatch(a.text, /Esc|Space|Enter|Arrows|F2|Drop/);
      }
    }
  });
}
