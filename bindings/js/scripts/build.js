// Builds `dist`: compiles the wasm modules, writes their glue to `src/wasm`, and compiles the TypeScript.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
const MODULES = ["core", "files", "fit"];
const here = fileURLToPath(new URL("..", import.meta.url));
const checkout = resolve(here, "../..");
const built = resolve(process.env["CARGO_TARGET_DIR"] ?? join(checkout, "target"), "js");

/**
 * @param {string} command
 * @param {string[]} rest
 * @param {string[]} flags The flags of rustc, which replace the user's own.
 */
function cargo(command, rest, flags) {
  execFileSync("cargo", [command, "--locked", "--target-dir", built, ...rest], {
    cwd: join(here, "wasm"),
    env: { ...process.env, CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") },
    // `npm pack --json` owns the standard output.
    stdio: ["ignore", 2, 2],
  });
}

/** @type {(what: string) => string} */
const rustc = (what) => execFileSync("rustc", ["--print", what, "--target", TARGET]).toString().trim();

if (!existsSync(rustc("target-libdir"))) {
  execFileSync("rustup", ["target", "add", TARGET], { stdio: ["ignore", 2, 2] });
}

cargo(
  "build",
  ["--release", "--target", TARGET, ...MODULES.map((name) => `--package=graze2d-wasm-${name}`)],
  [
    "-Ctarget-feature=+simd128",
    // A module holds the paths of its sources, which should not tell who built it.
    `--remap-path-prefix=${process.env["CARGO_HOME"] ?? join(homedir(), ".cargo")}=cargo`,
    `--remap-path-prefix=${rustc("sysroot")}=rust`,
    `--remap-path-prefix=${checkout}=graze2d`,
  ],
);
for (const name of MODULES) {
  const module = join(built, TARGET, "release", `graze2d_wasm_${name}.wasm`);
  cargo("run", ["--quiet", "--package", "bindgen", name, module, join(here, "src/wasm")], []);
}

rmSync(join(here, "dist"), { recursive: true, force: true });
const tsc = join(here, "node_modules/typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "--project", here], { stdio: ["ignore", 2, 2] });
cpSync(join(here, "src/wasm"), join(here, "dist/wasm"), { recursive: true });
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) cpSync(join(checkout, licence), join(here, licence));
