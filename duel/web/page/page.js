// The page's half of the game; the other is src/host/web.rs. miniquad's gl.js, loaded first,
// supplies `canvas`, `importObject`, `wasm_exports`, `wasm_memory` and a few helpers.
"use strict";

const message = document.querySelector("#message");

function show(text) {
  message.textContent = text;
  message.hidden = false;
}

// Copies bytes into the game's memory, and returns their address and length.
function hand(bytes) {
  const address = wasm_exports.allocate_vec_u8(bytes.length);
  new Uint8Array(wasm_memory.buffer, address, bytes.length).set(bytes);
  return [address, bytes.length];
}

function handText(text) {
  return hand(new TextEncoder().encode(text));
}

const lastLines = [];

const fileInput = document.querySelector("#file");

// Acts on a message from the game, and returns the answer if it is a question. The game sends these
// while it handles a key or a click, so the browser lets it start a download or a file chooser.
function receive({ say, error, finished, download, base64, choose, query, isTouched, readout, letter }, modules) {
  if (say !== undefined) {
    console.log(say);
    if (lastLines.push(say) > 20) lastLines.shift();
  }
  if (error) show(error);
  if (finished) show(lastLines.join("\n"));
  if (download) {
    const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  if (choose) fileInput.click();
  if (readout) modules.showReadout(readout);
  if (query) return [...new URLSearchParams(location.search)];
  if (isTouched) return modules.isTouched();
  if (letter) return modules.lettering(letter);
}

// A picture's bytes, or a replay's text as UTF-8. Only a FileReader heeds a byte order mark.
async function contents(file) {
  if (!/\.json$/i.test(file.name)) return new Uint8Array(await file.arrayBuffer());
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsText(file));
  return new TextEncoder().encode(reader.result);
}

// Takes the place of gl.js's own handler, which cuts short a name that is not ASCII.
async function openFiles(files) {
  // The game refuses several files unread. A folder cannot be read, and no picture is this big: the
  // game says so when it is given nothing.
  const read = (file) => (files.length > 1 ? [0] : file.size <= 2 ** 28 && contents(file).catch(() => null));
  const all = await Promise.all(files.map(read));
  wasm_exports.on_files_dropped_start();
  all.forEach((bytes, index) => bytes && wasm_exports.on_file_dropped(...handText(files[index].name), ...hand(bytes)));
  wasm_exports.on_files_dropped_finish();
  canvas.focus();
}

function wireFiles() {
  window.ondrop = (event) => {
    event.preventDefault();
    openFiles([...event.dataTransfer.files]);
  };
  fileInput.onchange = async () => {
    if (fileInput.files.length) await openFiles([...fileInput.files]);
    fileInput.value = "";
  };
}

// A module whose one function returns a vector: the smallest that needs SIMD.
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 10, 1, 8, 0, 65, 0, 253, 15, 253, 98, 11];

// Why the game cannot run here, if it cannot.
function obstacle() {
  if (location.protocol === "file:") return "A browser runs this game only from a web server. Try: cargo run --bin duel-web -- serve";
  if (!window.WebAssembly) return "This game needs WebAssembly, which this browser lacks or has switched off.";
  if (!WebAssembly.validate(new Uint8Array(SIMD_PROBE))) return "This game needs WebAssembly SIMD, which this browser lacks.";
  if (!document.createElement("canvas").getContext("webgl")) {
    return "This game needs WebGL, which this browser lacks or has switched off.\nTurn on hardware acceleration, or try another browser.";
  }
}

// Starts a failure's message with the file that it is about.
const naming = (file) => (error) => Promise.reject(new Error(`${file}: ${error.message}`));

async function instantiate() {
  const response = await fetch("duel.wasm");
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const bytes = await response.arrayBuffer();
  if (!WebAssembly.validate(bytes)) throw new Error("the file is damaged or incomplete, or too new for this browser");
  return (await WebAssembly.instantiate(bytes, importObject)).instance;
}

async function start() {
  const cause = obstacle();
  if (cause) return show(cause);
  if (typeof importObject === "undefined") throw new Error("gl.js could not be loaded");
  const imports = ["keyboard.js", "lettering.js", "touch.js"].map((file) => import(`./${file}`).catch(naming(file)));
  const modules = Object.assign({}, ...(await Promise.all(imports)));
  importObject.env.sapp_set_clipboard = (address, length) => {
    const answer = receive(JSON.parse(UTF8ToString(address, length)), modules);
    if (answer !== undefined) wasm_exports.on_clipboard_paste(...handText(JSON.stringify(answer)));
  };
  // gl.js counts whole milliseconds, which is too coarse for the meters.
  importObject.env.now = () => (performance.timeOrigin + performance.now()) / 1000;
  wasm_exports = (await instantiate().catch(naming("duel.wasm"))).exports;
  wasm_memory = wasm_exports.memory;

  message.hidden = true;
  modules.wireTouch();
  wasm_exports.main();
  modules.wireKeyboard();
  wireFiles();
  // The canvas also changes size when the buttons beside it do.
  new ResizeObserver(window.onresize).observe(canvas);
  canvas.addEventListener("webglcontextlost", () => show("The browser took WebGL away from the game. Reload the page."));
  addEventListener("error", (event) => show(`The game stopped: ${event.message}`));
}

start().catch((error) => show(`The game could not start: ${error.message}`));
