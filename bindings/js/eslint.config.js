import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["api-docs", "dist", "src/wasm"] },
  js.configs.recommended,
  {
    files: ["**/*.ts"],
    extends: typescript.configs.recommendedTypeChecked,
    languageOptions: { parserOptions: { project: ["tsconfig.json", "tsconfig.check.json"] } },
  },
  { files: ["examples/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["{bench,scripts}/*.js"], languageOptions: { globals: globals.node } },
  // The tests also hold functions that run in a page.
  { files: ["tests/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
);
