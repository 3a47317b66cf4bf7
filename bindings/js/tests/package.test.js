// The packed tarball, installed in an empty project outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { open, serve } from "./browser.js";
import { path } from "./common.js";

const project = mkdtempSync(join(tmpdir(), "graze2d-"));
after(() => rmSync(project, { recursive: true }));
const run = (command, ...rest) => execFileSync(command, rest, { cwd: project, encoding: "utf8" });
const write = (name, text) => writeFileSync(join(project, name), text);

write("package.json", '{ "type": "module" }');
const [{ filename }] = JSON.parse(run("npm", "pack", "--json", "--loglevel=error", path(".")));
run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${filename}`);
const installed = join(project, "node_modules/graze2d");

const readme = readFileSync(join(installed, "README.md"), "utf8");
const blocks = [...readme.matchAll(/^```js\n(.*?)^```/gms)].map((match) => match[1]);
const programs = blocks.filter((block) => block.includes("console.log"));

test("the README's programs print what they say, in node", () => {
  assert.equal(programs[0], blocks[0]);
  const printed = programs.map((program) => {
    write("program.js", program);
    return run(process.execPath, "program.js");
  });
  const said = programs.map((program) =>
    [...program.matchAll(/console\.log.* \/\/ (.*\n)/g)].map((match) => match[1]).join(""),
  );
  assert.deepEqual([printed, printed[0]], [said, "wing\n"]);
});

test("the package has its licences, no path of this machine, and the sizes that the README says", () => {
  const dist = join(installed, "dist");
  const files = readdirSync(dist, { recursive: true }).filter((name) => /\.(js|wasm)$/.test(name));
  const sizes = { "": 0, "/fit": 0, "/files": 0 };
  for (const name of files) {
    const bytes = readFileSync(join(dist, name));
    assert.ok(![path("../.."), `${homedir()}/.`].some((folder) => bytes.includes(folder)), name);
    sizes[`/${name}`.match(/\/(fit|files)(?=[._])/)?.[0] ?? ""] += gzipSync(bytes).length / 1000;
  }
  for (const [entry, size] of Object.entries(sizes)) {
    const said = Number(readme.match(new RegExp(`\\| \`graze2d${entry}\` \\|.*\\| (\\d+) kB`))[1]);
    assert.ok(Math.abs(size / said - 1) < 0.05, `graze2d${entry} is ${size} kB, and the README says ${said}`);
  }
  assert.match(readFileSync(join(installed, "LICENSE-MIT"), "utf8"), /Permission is hereby granted/);
});

test("its types check in a strict project, and catch mistakes", () => {
  write("first.ts", programs[0]);
  write(
    "typed.ts",
    `import { type Body, BulletHits, circle, draw, overlap, Shape, World } from "graze2d";
    import { fit } from "graze2d/fit";
    import { Colliders } from "graze2d/files";
    const world = new World<{ hp: number }>();
    const ship: Body<{ hp: number }> = world.insert(new Shape(circle([0, 0], 1)), { data: { hp: 3 } });
    const map = world.insertTiles({ width: 1, height: 1, cellSize: 8, shapes: [fit(new ImageData(8, 8)).shape] });
    for (const hit of world.castBullets({ positions: [0, 0], ignore: map, only: (body) => body.data.hp > 0 }, new BulletHits())) hit.body.data.hp--;
    for (const { a, b } of world.step().parts) a.data.hp -= b.data.hp;
    overlap(ship, new Colliders("").frame("a").shape.at(ship.position));
    draw(new OffscreenCanvas(1, 1).getContext("2d")!, world);
    // @ts-expect-error
    world.insert(ship.shape, { data: { hp: "full" } });
    // @ts-expect-error
    ship.position.x = 1;
    // @ts-expect-error
    ship.store;`,
  );
  for (const [module, resolution] of [
    ["nodenext", "nodenext"],
    ["esnext", "bundler"],
  ]) {
    const flags = [
      "--strict",
      "--noEmit",
      "--target",
      "es2022",
      "--module",
      module,
      "--moduleResolution",
      resolution,
    ];
    run(process.execPath, path("node_modules/typescript/bin/tsc"), ...flags, "first.ts", "typed.ts");
  }
});

/** A page that runs the README's first program, then that in a worker, and then the other entry points. */
function writePage(folder) {
  const located = (text) =>
    folder
      ? text.replace(/from "graze2d\/?(\w*)"/g, (_, entry) => `from "${folder}/${entry || "index"}.js"`)
      : text;
  write("index.html", '<link rel="icon" href="data:,"><script type="module" src="./main.js"></script>');
  write("worker.js", located(programs[0].replace("console.log", "postMessage")));
  write(
    "main.js",
    located(`${programs[0].replace("console.log(hit.name)", "globalThis.seen = [hit.name]")}
    import * as fitter from "graze2d/fit";
    import * as files from "graze2d/files";
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    seen.push(await new Promise((done) => (worker.onmessage = (message) => done(message.data))));
    await Promise.all([fitter.init(), files.init()]);
    const { shape } = fitter.fit(new ImageData(new Uint8ClampedArray(64).fill(255), 4), { circles: 1 });
    seen.push(world.insert(shape).shape.parts[0].type);
    seen.push(new files.Colliders('{"format": "graze2d", "version": 1, "frames": [{"name": "a", "parts": []}]}').frames[0].name);
    document.title = seen.join(" ");`),
  );
}

async function check(t, address) {
  const page = await open(t, `${address}index.html`);
  await page.waitForFunction("document.title");
  assert.equal(await page.title(), "wing wing circle a");
}

test("it loads with no bundler, in a page and in a worker", async (t) => {
  writePage("./node_modules/graze2d/dist");
  await check(t, await serve(t, project));
});

for (const name of ["vite", "vite-7"]) {
  const vite = await import(name);
  // Only the program's own top-level await needs this.
  const config = { root: project, logLevel: "error", worker: { format: "es" } };

  test(`it builds under Vite ${vite.version}`, async (t) => {
    writePage();
    await vite.build(config);
    await check(t, await serve(t, join(project, "dist")));
  });

  test(`it loads from the server of Vite ${vite.version}`, async (t) => {
    writePage();
    const server = await vite.createServer({ ...config, server: { host: "127.0.0.1", port: 0 } });
    t.after(() => server.close());
    await check(t, (await server.listen()).resolvedUrls.local[0]);
  });
}
