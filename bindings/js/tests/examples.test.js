import assert from "node:assert/strict";
import { test } from "node:test";
import { contains, Shape } from "graze2d";
import { PNG } from "pngjs";
import { createServer } from "vite";
import { open, screenshot, serve } from "./browser.js";
import { path } from "./common.js";

/** Gives the page's module the global name `example`. */
async function expose(page, module) {
  await page.evaluate(async (name) => void (globalThis.example = await import(name)), module);
}

test("Rocks plays with no bundler: shots break rocks, rocks take lives, and it starts again", async (t) => {
  const page = await open(t, `${await serve(t, path("."))}examples/canvas/index.html`);
  await expose(page, "./main.js");
  await page.waitForFunction("example.world.size === 6");
  await page.keyboard.down("Space");
  await page.keyboard.down("ArrowLeft");
  await page.waitForFunction("example.game.score >= 30");
  const { data } = PNG.sync.read(Buffer.from(await screenshot(page, "rocks")));
  const rockPixels = new Uint32Array(data.buffer, data.byteOffset, data.length / 4).filter(
    (pixel) => pixel === 0xffccb4aa,
  );
  assert.ok(rockPixels.length > 300, `the rocks have ${rockPixels.length} pixels`);
  await page.keyboard.up("Space");
  await page.keyboard.up("ArrowLeft");

  await page.waitForFunction(() => {
    const [ship, rock] = globalThis.example.world;
    if (globalThis.example.game.lives === 0) return true;
    ship.placeAt({ x: rock.position.x + 0.5 * rock.shape.reach, y: rock.position.y });
    return false;
  });
  await screenshot(page, "rocks-over");
  await page.keyboard.press("Enter");
  await page.waitForFunction("example.game.lives === 3 && example.game.score === 0");
});

test("Fish plays in Phaser, and a flipped, turned and scaled sprite's collider matches its pixels", async (t) => {
  const vite = await createServer({
    root: path("examples"),
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  t.after(() => vite.close());
  const page = await open(t, `${(await vite.listen()).resolvedUrls.local[0]}phaser/`);
  await expose(page, "./main.ts");
  // On a slow machine, a large fish could get to the hero before the keys do.
  await page.waitForFunction("example.pond.hero && (example.pond.hero.muted = true)");
  await page.waitForFunction("example.pond.world.size > 6");
  await page.keyboard.down("ArrowLeft");
  await page.keyboard.down("ArrowUp");
  await page.waitForFunction("example.pond.hero.data.rotation > 0.4");
  await screenshot(page, "fish");
  await page.keyboard.up("ArrowLeft");
  await page.keyboard.up("ArrowUp");

  // One fish alone, where the game's own update has put its body.
  const { parts, pose } = await page.evaluate(() => {
    const { pond } = globalThis.example;
    pond.time.paused = true;
    pond.start();
    pond.scene.pause();
    pond.hero.data.setFlipX(true).setRotation(0.9).setScale(3).setFrame(3);
    pond.update(0, 0);
    pond.label.setVisible(false);
    pond.lines.setVisible(false);
    return { parts: pond.hero.shape.parts, pose: pond.hero.pose };
  });
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const { data } = PNG.sync.read(Buffer.from(await screenshot(page, "fish-alone")));
  const posed = { shape: new Shape(parts), ...pose };
  let [both, either] = [0, 0];
  for (let y = 150; y < 450; y++) {
    for (let x = 250; x < 550; x++) {
      const at = 4 * (800 * y + x);
      const isDrawn =
        [0x0b, 0x35, 0x50].reduce((sum, water, channel) => sum + Math.abs(data[at + channel] - water), 0) >
          140 || data[at + 2] < 45;
      const isHit = contains(posed, [x + 0.5, y + 0.5]) !== null;
      both += isDrawn && isHit;
      either += isDrawn || isHit;
    }
  }
  assert.ok(pose.flip && pose.angle > 0.5 && both / either > 0.9, `the match is ${both / either}`);

  const meet = (scale) =>
    page.evaluate((scale) => {
      const { pond } = globalThis.example;
      pond.scene.resume();
      pond.label.setVisible(true);
      pond.addOther();
      const other = [...pond.world].find((fish) => fish !== pond.hero);
      other.data.setScale(scale).copyPosition(pond.hero.data);
    }, scale);
  await meet(0.5);
  await page.waitForFunction("example.pond.eaten === 1");
  await meet(2);
  await page.waitForFunction("example.pond.label.text.includes('You were eaten')");
  await page.keyboard.press("Enter", { delay: 50 });
  await page.waitForFunction("example.pond.hero.exists && example.pond.eaten === 0");
});
