// scripts/lint runs this, with the tools under .tools/node-dev.
const tool = require("node:module").createRequire(`${__dirname}/.tools/node-dev/`);

module.exports = [
  { ignores: [".tools", "build", "tests/fixtures", "tests/samples"] },
  tool("@eslint/js").configs.recommended,
  { languageOptions: { globals: tool("globals").node } },
  // These are one script on the page, and tsc checks their names.
  {
    files: ["web/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
];
