// Passes the game its own keys, and leaves the browser the rest. gl.js would swallow F5 and Tab.

/** The places of the keys that the game knows, as in `KeyboardEvent.code`. */
const PLACES = /^(Key[A-Z]|Digit\d|Arrow\w+|Space|Enter|Escape|F2|Minus|Equal|Numpad(Enter|Add|Subtract))$/;
/** miniquad's code for any other place. */
const UNKNOWN = 0xffff;

/** @param {string} code */
const placeOf = (code) => (PLACES.test(code) ? into_sapp_keycode(code) : UNKNOWN);

/**
 * @param {string} code The key's place.
 * @param {string} key What it types, if that is one character.
 */
export function press(code, key = "") {
  wasm_exports.key_down(placeOf(code), 0, false);
  if (key.length === 1) wasm_exports.key_press(key.charCodeAt(0));
}

/** @param {string} code */
export function release(code) {
  wasm_exports.key_up(placeOf(code), 0);
}

export function wireKeyboard() {
  canvas.onkeydown = canvas.onkeyup = canvas.onkeypress = null;
  addEventListener("keydown", (event) => {
    const { code, key } = event;
    const clicksButton = event.target instanceof HTMLButtonElement && (key === " " || key === "Enter");
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (clicksButton || isShortcut || !(PLACES.test(code) || key.length === 1)) return;
    if (PLACES.test(code)) event.preventDefault();
    if (!event.repeat) press(code, key);
  });
  addEventListener("keyup", ({ code }) => release(code));
  // The game has no use for the wheel, with which a browser zooms.
  addEventListener("wheel", (event) => event.stopPropagation(), { capture: true });
}
