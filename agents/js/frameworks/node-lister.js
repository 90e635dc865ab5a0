const { appendFileSync } = require("node:fs");

if (process.env.NODE_TEST_CONTEXT) {
  appendFileSync(String(process.env.SABOT_LIST), `${process.argv[1]}\0`);
  process.exit();
}
