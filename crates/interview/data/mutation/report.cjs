// A reporter for node:test, which writes to standard error in the format of Rust's libtest.

const { writeSync } = require("node:fs");

let passedCount = 0;
let failures = "";

writeSync(2, "running tests\ntest mine.test.js ... ");
process.on("exit", (code) => {
  // If the file did not load, the report stays unfinished, which is a failure.
  if (code !== 0 && !failures) return;
  const summary = `${failures ? "FAILED" : "ok"}. ${passedCount} passed`;
  writeSync(2, `\nfailures:\n${failures}\ntest result: ${summary}\n`);
});

/** @param {AsyncIterable<{ type: string, data: any }>} events */
module.exports = async function* report(events) {
  for await (const { type, data } of events) {
    if (type === "test:fail") failures += `    ${data.name.replaceAll("\n", " ")}\n`;
    if (type === "test:pass" && !data.skip && data.details.type !== "suite") passedCount += 1;
  }
  yield "";
};
