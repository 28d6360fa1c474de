// Copied next to the installed packages by steps/82-scripts.sh.
const { configs } = require("@eslint/js");
const globals = require("globals");

module.exports = [
  configs.recommended,
  { languageOptions: { sourceType: "commonjs", globals: globals.node } },
  // A stub does not use its parameters yet.
  { files: ["**/stages/*/ring.js"], rules: { "no-unused-vars": "off" } },
];
