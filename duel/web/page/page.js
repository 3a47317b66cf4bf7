// The page's half of the game; the other is src/host/web.rs. miniquad's gl.js, loaded first,
// supplies `canvas`, `importObject`, `wasm_exports`, `wasm_memory` and the two key and text helpers.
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

// ?mode=storm&headless becomes: duel --mode=storm --headless
function commandLine() {
  const names = ["mode", "players", "seed", "bullets", "headless", "seconds", "picture", "record"];
  const given = [...new URLSearchParams(location.search)].filter(([name]) => names.includes(name));
  return ["duel", ...given.map(([name, value]) => (value ? `--${name}=${value}` : `--${name}`))];
}

const lastLines = [];

function receive({ say, error, finished, download, base64 }) {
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
}

// A picture's bytes, or a replay's text as UTF-8. Only a FileReader heeds a byte order mark.
async function contents(file) {
  if (!/\.json$/i.test(file.name)) return new Uint8Array(await file.arrayBuffer());
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsText(file));
  return new TextEncoder().encode(reader.result);
}

// Takes the place of gl.js's own handler, which cuts short a name that is not ASCII.
async function openFile(file) {
  // A folder cannot be read, and no picture is this big. The game says so when it is given nothing.
  const bytes = file?.size <= 2 ** 28 ? await contents(file).catch(() => null) : null;
  wasm_exports.on_files_dropped_start();
  if (bytes) wasm_exports.on_file_dropped(...handText(file.name), ...hand(bytes));
  wasm_exports.on_files_dropped_finish();
  canvas.focus();
}

function wireFiles() {
  window.ondrop = (event) => {
    event.preventDefault();
    openFile(event.dataTransfer.files[0]);
  };
  document.querySelector("#file").onchange = async ({ target }) => {
    if (target.files.length) await openFile(target.files[0]);
    target.value = "";
  };
}

function wireTouch() {
  const reveal = () => document.body.classList.add("has-touch");
  if (matchMedia("(pointer: coarse)").matches) reveal();
  addEventListener("touchstart", reveal, { once: true });

  for (const button of document.querySelectorAll(".touch button")) {
    const { key, character } = button.dataset;
    button.onpointerdown = () => {
      button.classList.add("held");
      if (key) wasm_exports.key_down(into_sapp_keycode(key), 0, false);
      else wasm_exports.key_press(character.charCodeAt(0));
    };
    button.onpointerup = button.onpointerleave = button.onpointercancel = () => {
      button.classList.remove("held");
      if (key) wasm_exports.key_up(into_sapp_keycode(key), 0);
    };
    // The canvas keeps the keyboard, and a long press opens no menu.
    button.onmousedown = button.oncontextmenu = (event) => event.preventDefault();
  }
}

async function start() {
  if (!document.createElement("canvas").getContext("webgl")) {
    return show("This game needs WebGL, which this browser lacks or has switched off.\nTurn on hardware acceleration, or try another browser.");
  }
  if (location.protocol === "file:") {
    return show("A browser runs this game only from a web server. Try: cargo run --bin duel-web -- serve");
  }
  importObject.env.sapp_set_clipboard = (address, length) => receive(JSON.parse(UTF8ToString(address, length)));
  // gl.js counts whole milliseconds, which is too coarse for the meters.
  importObject.env.now = () => (performance.timeOrigin + performance.now()) / 1000;

  const response = await fetch("duel.wasm");
  if (!response.ok) throw new Error(`duel.wasm: the server answered ${response.status}`);
  const { instance } = await WebAssembly.instantiate(await response.arrayBuffer(), importObject);
  wasm_exports = instance.exports;
  wasm_memory = wasm_exports.memory;

  message.hidden = true;
  wasm_exports.on_clipboard_paste(...handText(JSON.stringify(commandLine())));
  wasm_exports.main();
  wireFiles();
  wireTouch();
  canvas.addEventListener("webglcontextlost", () => show("The browser took WebGL away from the game. Reload the page."));
  addEventListener("error", (event) => show(`The game stopped: ${event.message}`));
}

start().catch((error) => {
  const isTooOld = error instanceof WebAssembly.CompileError;
  show(isTooOld ? "This game needs WebAssembly SIMD, which this browser lacks." : `The game could not start: ${error.message}`);
  console.error(error);
});
