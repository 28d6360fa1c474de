// Drives pages that `kata lab --html` wrote, in Chromium. Screenshots go to target/lab-page.
// With UPDATE_PICTURE=1, docs/ring.svg is regenerated.
/* global hashLabel, createPoints, walkClockwise, computeArcs, computeMoves, sumShare, toSortKey, axe */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import axeCore from "axe-core";
import { chromium } from "playwright-core";

const ROOT = join(import.meta.dirname, "../../../../..");
const OUTPUT_DIRECTORY = join(ROOT, "target/lab-page");
const PICTURE = join(ROOT, "docs/ring.svg");
const MARKUP = ["</script><i>", '"><img src=x onerror=alert(1)>', "{{ 7*7 }}&amp;"];

const runProgram = (program, ...args) =>
  execFileSync(program, args, { cwd: ROOT, encoding: "utf8" });

function writePage(name, ...options) {
  mkdirSync(OUTPUT_DIRECTORY, { recursive: true });
  runProgram(
    "cargo",
    "--quiet",
    "kata",
    "lab",
    "--reference",
    "--html",
    join(OUTPUT_DIRECTORY, name),
    ...options,
  );
  return pathToFileURL(join(OUTPUT_DIRECTORY, name)).href;
}

const defaultUrl = writePage("default.html");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? runProgram("which", "chromium").trim(),
  args: ["--disable-quic"],
});
after(() => browser.close());

/** Opens a page. The test fails if it throws, logs to the console or requests another URL. */
async function openPage(t, url = defaultUrl, options = {}) {
  const viewport = { width: 1280, height: 720 };
  const page = await browser.newPage({ viewport, reducedMotion: "reduce", ...options });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => errors.push(message.text()));
  page.on("request", (request) => request.url() === url || errors.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  return page;
}

const clickButton = (page, name) => page.getByRole("button", { name, exact: true }).click();
const getTexts = (page, selector) => page.locator(selector).allTextContents();
const getShares = async (page) => (await getTexts(page, "#loads td:nth-child(3)")).map(parseFloat);
const saveScreenshot = (page, name, fullPage) =>
  page.screenshot({ path: join(OUTPUT_DIRECTORY, name), fullPage });

async function slideTo(page, count) {
  await page.getByRole("slider").press("Home");
  for (let step = 0; step < 20 && (await page.textContent("#count")) !== `${count}`; step++) {
    await page.keyboard.press("ArrowRight");
  }
}

test("the script places keys as the reference does", async (t) => {
  const page = await openPage(t);
  const example = ["run", "--quiet", "--example", "placements"];
  const { positions, rings } = JSON.parse(runProgram("cargo", ...example));
  const hashAll = (pairs) => pairs.map(([label]) => [label, hashLabel(label)]);
  assert.deepEqual(await page.evaluate(hashAll, positions), positions);

  for (const ring of rings) {
    const actual = await page.evaluate(({ nodes, virtualNodes, holders }) => {
      const points = createPoints(nodes, virtualNodes);
      const arcs = computeArcs(points);
      const copies = (key) => walkClockwise(points, key, 3).filter((visit) => visit.copy);
      const owned = (node) => sumShare(arcs.filter((arc) => arc.node === node)) * 2 ** 32;
      return {
        nodes,
        virtualNodes,
        holders: holders.map(([key]) => [key, copies(key).map(({ point }) => point.node)]),
        moves: computeMoves(computeArcs(createPoints(nodes.slice(0, -1), virtualNodes)), arcs),
        ownership: Object.fromEntries(nodes.map((node) => [node, owned(node)])),
      };
    }, ring);
    assert.deepEqual(actual, ring);
  }
  // Rust puts U+FF5E first. JavaScript's own order would not.
  assert.ok(await page.evaluate(() => toSortKey("～") < toSortKey("🦀")));
});

test("the slider balances the load", async (t) => {
  const page = await openPage(t);
  await slideTo(page, 1);
  assert.deepEqual((await getShares(page)).map(Math.round), [73, 6, 21]);
  await saveScreenshot(page, "one-point.png");
  await slideTo(page, 1000);
  for (const share of await getShares(page)) assert.ok(Math.abs(share - 33.3) < 2, `${share}`);
});

test("only the arcs of a node that joins or leaves change owner", async (t) => {
  const page = await openPage(t);
  await slideTo(page, 150);
  await clickButton(page, "Add the node");
  assert.match(await page.textContent("#status"), /^d joined: 23\.6% of the ring changed owner/);
  const joined = await getTexts(page, "#moves li");
  assert.ok(joined.length > 50 && joined.every((line) => / [abc] → d$/.test(line)));
  await saveScreenshot(page, "many-points.png");

  const [share] = await getShares(page);
  await clickButton(page, "Remove a");
  assert.ok((await page.textContent("#status")).startsWith(`a left: ${share.toFixed(1)}%`));
  const left = await getTexts(page, "#moves li");
  assert.ok(left.length > 50 && left.every((line) => / a → [bcd]$/.test(line)));
});

test("a key walks to its owner and replicas, and the drawing shows them", async (t) => {
  const page = await openPage(t, defaultUrl, { reducedMotion: "no-preference" });
  await slideTo(page, 1);
  // Clockwise from 0 the points are c, b, a. This key is past them all.
  await page.getByLabel("Key", { exact: true }).fill("k3");
  const [start, ...holders] = await getTexts(page, "#walk li");
  assert.match(start, /at f7ab469d/);
  const roles = holders.map((line) => line.split(":")[0]);
  assert.deepEqual(roles, ["1. c owns it", "2. b has a replica", "3. a has a replica"]);
  assert.deepEqual(await getTexts(page, ".arrived text"), ["1", "2", "3"]);
  const animation = (path) => getComputedStyle(path).animationName;
  assert.equal(await page.locator(".walking").evaluate(animation), "walk");

  const painted = await page.evaluate(() => {
    // A key at the middle of the band must lie on its owner's arc and on no other.
    const angle = (2 * Math.PI * hashLabel("k3")) / 2 ** 32;
    const spot = new DOMPoint(232 * Math.sin(angle), -232 * Math.cos(angle));
    const bands = [...document.querySelectorAll("#drawing > g > path:first-child")];
    return bands.filter((band) => band.isPointInStroke(spot)).map((band) => band.style.stroke);
  });
  const colour = (bar) => bar.style.backgroundColor;
  assert.deepEqual(painted, [await page.locator("#loads .bar").nth(2).evaluate(colour)]);
});

test("every control works by keyboard, including on an empty ring", async (t) => {
  const page = await openPage(t);
  const pressKeys = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.locator("nav a").last().focus();
  await pressKeys("Tab", "Tab", "a", "Enter");
  assert.equal(await page.textContent("#status"), "a is a member already.");
  await pressKeys("2", "Enter", "Tab", "Tab", "Space");
  assert.deepEqual(await getTexts(page, "#loads th"), ["a", "b", "c", "a2"]);
  assert.equal(await page.locator("#drawing .dimmed").count(), 3);
  await pressKeys("Tab", "Enter", "Enter", "Enter", "Enter");
  assert.deepEqual(await getTexts(page, "#loads th"), []);
  assert.equal((await getTexts(page, "#walk li")).at(-1), "An empty ring has no owner.");
  await pressKeys("Enter");
  assert.deepEqual(await getShares(page), [100]);
});

test("an arc across zero is counted, listed and captioned once", async (t) => {
  const page = await openPage(t);
  await slideTo(page, 1);
  assert.deepEqual((await getTexts(page, "#drawing .name")).sort(), ["a", "b", "c"]);
  // The lowest point is c's, so its arc starts after the highest point, which is a's.
  await clickButton(page, "Remove c");
  assert.match(await page.textContent("#status"), /, in 1 arc\.$/);
  assert.deepEqual(await getTexts(page, "#moves li"), ["d83aa186 to 0dec7a13: c → b"]);
  assert.deepEqual(await getTexts(page, "#moved text"), ["c→b"]);
});

test("the controls agree with the ring after Back", async (t) => {
  const page = await openPage(t);
  const readControls = () =>
    Promise.all(["#virtual-nodes", "#key", "#replicas"].map((id) => page.inputValue(id)));
  const readState = async () => [await readControls(), await getTexts(page, "#count, #walk li")];
  const changeControls = async () => {
    await slideTo(page, 1);
    await page.fill("#key", "k3");
    await page.selectOption("#replicas", "1");
  };
  const initialState = await readState();
  await changeControls();
  await page.goto("about:blank");
  await page.goBack();
  assert.deepEqual(await readState(), initialState);

  // Going back from a link within the page does not reload it.
  await page.locator("nav a").first().click();
  await changeControls();
  const changedState = await readState();
  await page.goBack();
  assert.deepEqual(await readState(), changedState);
});

test("a double click removes one node", async (t) => {
  const page = await openPage(t);
  // With a status line already shown, the next row moves to exactly under the pointer.
  await clickButton(page, "Add the node");
  await page.getByRole("button", { name: "Remove a" }).dblclick();
  assert.deepEqual(await getTexts(page, "#loads th"), ["b", "c", "d"]);
});

for (const width of [1280, 375]) {
  test(`no node is hidden without notice at ${width} pixels`, async (t) => {
    const page = await openPage(t, defaultUrl, { viewport: { width, height: 720 } });
    const listVisibleNodes = () =>
      page.locator("#members").evaluate((list) => {
        const { top, bottom } = list.getBoundingClientRect();
        const isVisible = (box) => box.top >= top - 1 && box.bottom <= bottom + 1;
        return [...list.querySelectorAll("th")]
          .filter((cell) => isVisible(cell.getBoundingClientRect()))
          .map((cell) => cell.textContent);
      });
    for (let count = 4; count <= 20; count++) {
      await page.getByLabel("Name", { exact: true }).press("Enter");
      const visibleNodes = await listVisibleNodes();
      assert.equal(visibleNodes.length, Math.min(count, 12));
      assert.equal(visibleNodes.at(-1), (await getTexts(page, "#loads th")).at(-1));
      assert.equal(
        await page.getByText(`Scroll the list for all ${count}`).isVisible(),
        count > 12,
      );
      if (count === 8 || count === 20)
        await saveScreenshot(page, `${count}-nodes-${width}.png`, true);
    }
  });
}

test("node names are escaped", async (t) => {
  const page = await openPage(t, writePage("markup.html", "weights", "--nodes", MARKUP.join()));
  await page.getByLabel("Name", { exact: true }).fill("<i>x");
  await clickButton(page, "Add the node");
  await page.getByLabel("Key", { exact: true }).fill("<img src=x>");
  assert.deepEqual(await getTexts(page, "#loads th"), [...MARKUP, "<i>x"]);
  assert.deepEqual(await getTexts(page, "#weights .chart:first-child tbody th"), MARKUP);
  assert.equal(await page.locator("img, i").count(), 0);
  await saveScreenshot(page, "markup.png");
});

test("the largest cluster opens, and takes no more nodes", async (t) => {
  const options = ["--nodes", "256", "--virtual-nodes", "1000"];
  const page = await openPage(t, writePage("largest.html", "weights", ...options));
  await clickButton(page, "Add the node");
  assert.equal(await page.textContent("#status"), "The page holds 256 nodes at most.");
  await clickButton(page, "Remove a");
  assert.equal((await getShares(page)).length, 255);
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds no contrast or labelling violation in ${colorScheme}`, async (t) => {
    const page = await openPage(t, defaultUrl, { colorScheme });
    await clickButton(page, "Add the node");
    assert.equal(await page.locator(".result blockquote").count(), 6);
    assert.match(await page.textContent("#balance .decision"), /use \d+ virtual nodes per node/);
    await saveScreenshot(page, `${colorScheme}.png`);
    await saveScreenshot(page, `${colorScheme}-whole.png`, true);
    await page.evaluate(axeCore.source);
    const { violations } = await page.evaluate(() => axe.run());
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      [],
    );

    const session = await page.context().newCDPSession(page);
    await session.send("Emulation.setEmulatedVisionDeficiency", { type: "deuteranopia" });
    await saveScreenshot(page, `${colorScheme}-deuteranopia.png`);
  });
}

test("the layout fits a phone viewport", async (t) => {
  const page = await openPage(t, defaultUrl, { viewport: { width: 375, height: 700 } });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  await saveScreenshot(page, "phone.png", true);
});

test("docs/ring.svg is what the page saves once a node has joined", async (t) => {
  const page = await openPage(t);
  await clickButton(page, "Add the node");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    clickButton(page, "Save the picture"),
  ]);
  const saved = readFileSync(await download.path(), "utf8");
  if (process.env.UPDATE_PICTURE) writeFileSync(PICTURE, saved);
  assert.equal(readFileSync(PICTURE, "utf8"), saved, "run again with UPDATE_PICTURE=1");

  for (const colorScheme of ["light", "dark"]) {
    const alone = await openPage(t, pathToFileURL(PICTURE).href, { colorScheme });
    assert.ok((await getTexts(alone, "text")).includes("d joined"));
    await saveScreenshot(alone, `picture-${colorScheme}.png`);
  }
});
