// Serves the web build on localhost, and opens it in the machine's own Chromium or Firefox.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import puppeteer from "puppeteer-core";
import { Lines, inDuel, scratch, start, until } from "./common.mjs";

/** @typedef {import("puppeteer-core").Page} Page */

export const KEYS = { left: "ArrowLeft", right: "ArrowRight", thrust: "ArrowUp", brake: "ArrowDown", fire: "Space" };
const downloads = mkdtempSync(join(scratch, "downloads-"));

const server = start(process.env.DUEL_WEB ?? inDuel("../target/debug/duel-web"), ["serve", "--port", "0"]);
after(() => server.child.kill());
export const [address] = await server.lines.next(/http:\S+/);

/** @param {string} command */
const pathOf = (command) => execSync(command, { encoding: "utf8" }).trim();

const LAUNCH = {
  chromium: () => ({
    executablePath: process.env.CHROMIUM ?? pathOf("command -v chromium"),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
    downloadBehavior: { policy: "allow", downloadPath: downloads },
  }),
  // Firefox has no software WebGL of its own. It takes Mesa's, through an X display.
  firefox: () => ({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? pathOf("command -v firefox-esr || command -v firefox"),
    headless: false,
    extraPrefsFirefox: {
      "webgl.force-enabled": true,
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
      "browser.download.alwaysOpenPanel": false,
    },
  }),
};

/** @type {Map<string, Promise<import("puppeteer-core").Browser>>} */
const browsers = new Map();
after(() => Promise.all([...browsers.values()].map(async (browser) => (await browser).close())));

/**
 * Opens the page, and fails the test if its console shows an error or a warning.
 * @param {import("node:test").TestContext} t
 * @param {keyof LAUNCH} name
 * @param {string} query
 * @param {{viewport?: import("puppeteer-core").Viewport, prepare?: (page: Page) => unknown}} options
 */
export async function visit(t, name, query, { viewport = { width: 640, height: 400 }, prepare } = {}) {
  if (!browsers.has(name)) browsers.set(name, puppeteer.launch(LAUNCH[name]()));
  const page = await (await browsers.get(name)).newPage();
  const [lines, errors] = [new Lines(), []];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (entry) => {
    // The software renderer remarks on its own speed.
    if (!/GL Driver Message.*Performance/.test(entry.text())) (entry.type() === "log" ? lines.all : errors).push(entry.text());
  });
  t.after(() => page.close().then(() => assert.deepEqual(errors, [])));
  await page.setViewport(viewport);
  await prepare?.(page);
  await page.goto(address + query);
  const type = (text) => page.keyboard.type(text);
  const typed = (key) => (key === "fire" ? " " : KEYS[key]);
  return { page, lines, type, hold: (key) => page.keyboard.down(typed(key)), release: (key) => page.keyboard.up(typed(key)) };
}

/** @param {Page} page */
export const loaded = (page) => page.waitForSelector("#message", { hidden: true });

/**
 * Waits until an element shows some text.
 * @param {Page} page
 * @param {string} selector
 * @param {string} text
 */
export async function shows(page, selector, text) {
  let shown;
  const has = async () => (shown = await page.$eval(selector, (element) => element.checkVisibility() && element.textContent)) && shown.includes(text);
  await until(has, () => `"${text}" in place of "${shown}"`);
}

/**
 * @param {Page} page
 * @param {...[name: string, bytes: Uint8Array]} files
 */
export function drop(page, ...files) {
  const dropAll = (files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  };
  return page.evaluate(dropAll, files.map(([name, bytes]) => [name, [...bytes]]));
}

/**
 * The path of the file that an action downloads.
 * @param {string} name
 * @param {() => Promise<unknown>} action
 */
export async function download(name, action) {
  const path = join(downloads, name);
  rmSync(path, { force: true });
  await action();
  const isWhole = () => statSync(path, { throwIfNoEntry: false }) && readFileSync(path, "utf8").endsWith("}\n");
  await until(isWhole, () => `${name} among ${readdirSync(downloads)}`);
  return path;
}
