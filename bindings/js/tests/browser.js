// Opens pages from localhost in the machine's own Chromium.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";
import puppeteer from "puppeteer-core";
import { seeded } from "./common.js";

const browser = await puppeteer.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
  args: [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ],
});
after(() => browser.close());

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
  ".png": "image/png",
};

/** Serves a folder's files as they are, and returns its address. */
export async function serve(t, folder) {
  const server = createServer(async (request, response) => {
    const file = join(folder, new URL(request.url, "http://localhost").pathname);
    const bytes = await readFile(file).catch(() => null);
    response
      .writeHead(bytes ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "text/plain" })
      .end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Opens a page with the same random numbers each time, and fails the test if it throws or its console shows an error. */
export async function open(t, address) {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.evaluateOnNewDocument(`{ const random = (${seeded})(5); Math.random = () => random(0, 1); }`);
  await page.setViewport({ width: 800, height: 600 });
  await page.goto(address);
  return page;
}

export function screenshot(page, name) {
  return page.screenshot({ path: process.env.SCREENSHOTS && join(process.env.SCREENSHOTS, `${name}.png`) });
}
