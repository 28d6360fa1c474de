// Opens the partner's sheet and the class report in Chromium, at the width of a phone.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const ROOT = join(import.meta.dirname, "../../../../..");
const WORKSPACE = join(ROOT, "target/sheets");

function runKata(command) {
  const cargoArguments = ["--quiet", "kata", ...command.split(" ")];
  execFileSync("cargo", cargoArguments, { cwd: WORKSPACE });
}

rmSync(WORKSPACE, { recursive: true, force: true });
mkdirSync(WORKSPACE, { recursive: true });
runKata("init . --language python");
const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
after(() => browser.close());

/** Serves the workspace as a plain web server does, with no charset, and opens `path` in it. */
async function openPage(path) {
  const page = await browser.newPage({ viewport: { width: 320, height: 640 } });
  await page.route("**", (route) =>
    route.fulfill({ path: join(WORKSPACE, new URL(route.request().url()).pathname) }),
  );
  await page.goto(`http://localhost/${path}`);
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 320);
  return page;
}

test("the partner's sheet fits, and each box can be ticked", async () => {
  runKata("mock --partner --form two --level staff --language rust");
  const page = await openPage("mock/1/partner.html");
  const checkboxes = await page.getByRole("checkbox").all();
  assert.notEqual(checkboxes.length, 0);
  for (const checkbox of checkboxes) {
    await checkbox.check();
  }
});

test("the report fits, sorts numbers by value, and links to readable feedback", async () => {
  mkdirSync(join(WORKSPACE, "class"));
  const attempt = join(ROOT, "crates/kata/tests/fixtures/modulo.rs");
  copyFileSync(attempt, join(WORKSPACE, "class/student10.rs"));
  writeFileSync(join(WORKSPACE, "class/student2.rs"), 'compile_error!("Zoë");');
  runKata("grade class --stage 1 --out out --unconfined");
  const page = await openPage("out/report.html");
  assert.deepEqual(await page.locator("td a, td b").allTextContents(), [
    "student2",
    "fail",
    "student10",
    "pass",
  ]);
  await page.getByRole("link", { name: "student2" }).click();
  await page.waitForURL("**/feedback/*");
  assert.match(await page.textContent("body"), /Zoë/);
});
