// Run from duel/, so that it covers the page too.
import js from "@eslint/js";
import globals from "globals";

/** What the page's modules use of miniquad's gl.js. */
const glJs = { canvas: "readonly", wasm_exports: "readonly", into_sapp_keycode: "readonly" };

/** @type {import("eslint").Linter.Config[]} */
export default [
  js.configs.recommended,
  { ignores: ["web/page/page.js"] },
  { files: ["web/page/**"], languageOptions: { globals: { ...globals.browser, ...glJs } } },
  // The checks also hold functions that run in the page.
  { files: ["drive/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
