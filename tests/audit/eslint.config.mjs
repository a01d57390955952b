// `require` honours NODE_PATH, which is how `.ci/audit-page` supplies the packages.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const globals = require("globals");

export default [
  require("@eslint/js").configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: globals.browser, sourceType: "script" } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
];
