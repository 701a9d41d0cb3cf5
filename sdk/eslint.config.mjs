// Lints all of the repository's handwritten JavaScript and TypeScript. `make lint-languages` runs it from the root.
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/node_modules/", "sdk/build/", ".tools/", "bin/", "dist/"] },
  js.configs.recommended,
  ...typescript.configs.strict.map((config) => ({ ...config, files: ["**/*.ts"] })),
  { files: ["**/*.js"], ignores: ["internal/cli/report/**"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  // The report's page, and the tests' functions that run in it.
  { files: ["internal/cli/report/**/*.js", "tests/node/*.test.mjs"], languageOptions: { globals: globals.browser } },
];
