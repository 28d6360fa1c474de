// The state of the ring, and the controls that change it. Names only ever become text nodes.
"use strict";
/* global RING_SIZE, hashLabel, createPoints, walkClockwise, computeArcs, computeMoves, mergeAcrossZero, sumShare, drawRing, drawWalk, drawCentre */

/** Okabe and Ito's colours, which are distinguishable with colour blindness, with grey for black. */
const COLOURS = [
  "#e69f00",
  "#56b4e9",
  "#009e73",
  "#f0e442",
  "#cc79a7",
  "#d55e00",
  "#0072b2",
  "#bbb",
];
const MAX_LISTED = 500;
/** The rows of `#members` that are visible without scrolling. */
const MAX_VISIBLE_NODES = 12;

const getElement = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));
const getInput = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (getElement(id));
const formatPercent = (/** @type {number} */ share) => `${(share * 100).toFixed(1)}%`;
const formatHex = (/** @type {number} */ value) => value.toString(16).padStart(8, "0");
/** @type {(count: number, noun: string) => string} */
const pluralize = (count, noun) =>
  `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;

const settings = getElement("playground").dataset;
/** The slider's stops. They are roughly geometric, as the CV falls with the square root. */
const STOPS = [
  ...new Set([1, 2, 3, 4, 6, 10, 16, 30, 50, 100, 150, 300, 500])
    .add(Number(settings.virtualNodes))
    .add(Number(settings.maxVirtualNodes)),
].sort((a, b) => a - b);

/** @type {string[]} */
let nodes = JSON.parse(settings.nodes ?? "[]");
/** @type {{ before: string[], node: string, action: string } | null} */
let change = null;
/** @type {string | null} */
let isolatedNode = null;
/** A node keeps its colour when others are added or removed. */
const colours = new Map(nodes.map((node, index) => [node, index % COLOURS.length]));
const getColour = (/** @type {string} */ node) => COLOURS[colours.get(node) ?? 0];

const slider = getInput("virtual-nodes");
slider.max = `${STOPS.length - 1}`;
slider.value = `${STOPS.indexOf(Number(settings.virtualNodes))}`;
let ring = computeRing();

function computeRing() {
  const virtualNodes = STOPS[slider.valueAsNumber];
  const everyPoint = createPoints(
    [...new Set([...nodes, ...(change?.before ?? [])])],
    virtualNodes,
  );
  const [points, before] = [new Set(nodes), new Set(change?.before)].map((members) =>
    everyPoint.filter((point) => members.has(point.node)),
  );
  const arcs = computeArcs(points);
  const wholeArcs = mergeAcrossZero(arcs, (a, b) => a.node === b.node);
  const moves = mergeAcrossZero(
    computeMoves(computeArcs(before), arcs),
    (a, b) => a.from === b.from && a.to === b.to,
  );
  return { virtualNodes, points, owned: Map.groupBy(wholeArcs, (arc) => arc.node), moves };
}

/**
 * @param {string} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function renderAll() {
  ring = computeRing();
  showLoads();
  showChange();
  showWalk();
}

function showLoads() {
  const shares = nodes.map((node) => sumShare(ring.owned.get(node) ?? []));
  // The scale is constant as the slider moves, unless a bar would overflow it.
  const scale = Math.max(Math.min(1, 2.5 / nodes.length), ...shares);
  const rows = nodes.map((node, index) => {
    const name = createElement(
      "button",
      { title: "Show its arcs alone", onclick: () => toggleIsolation(node) },
      node,
    );
    const style = `width: ${formatPercent(shares[index] / scale)}; background: ${getColour(node)}`;
    const mean = createElement("div", {
      className: "mean",
      style: `left: ${formatPercent(1 / nodes.length / scale)}`,
    });
    const remove = createElement(
      "button",
      {
        ariaLabel: `Remove ${node}`,
        // The second click of a double click is on the row that replaced this one.
        onclick: (/** @type {MouseEvent} */ event) => event.detail < 2 && removeNode(node),
      },
      "Remove",
    );
    name.ariaPressed = `${isolatedNode === node}`;
    return createElement(
      "tr",
      {},
      createElement("th", { scope: "row" }, name),
      createElement(
        "td",
        { className: "track" },
        createElement("div", { className: "bar", style }),
        mean,
      ),
      createElement("td", { className: "figure" }, formatPercent(shares[index])),
      createElement("td", { className: "figure" }, remove),
    );
  });
  getElement("loads").replaceChildren(...rows);
  getElement("overflow").hidden = nodes.length <= MAX_VISIBLE_NODES;
  getElement("overflow").textContent = `Scroll the list for all ${nodes.length} nodes.`;

  const squares = shares.reduce((sum, share) => sum + (share * nodes.length - 1) ** 2, 0);
  const [variation, theory] = [squares / nodes.length, 1 / ring.virtualNodes].map(Math.sqrt);
  const summary = `The dashes mark the mean. Coefficient of variation: ${formatPercent(variation)}. 1/√k, for k virtual nodes per node: ${formatPercent(theory)}.`;
  getElement("variation").textContent = nodes.length ? summary : "";
  getElement("count").textContent = slider.ariaValueText = `${ring.virtualNodes}`;
  getInput("name").placeholder = generateUnusedName();
}

function showChange() {
  const { moves } = ring;
  const moved = `${formatPercent(sumShare(moves))} of the ring changed owner, in ${pluralize(moves.length, "arc")}`;
  getElement("status").textContent = change
    ? `${change.node} ${change.action}${moves.length ? `: ${moved}` : ""}.`
    : "";
  getElement("changes").hidden = moves.length === 0;
  const lines = moves
    .slice(0, MAX_LISTED)
    .map((m) => `${formatHex(m.start)} to ${formatHex(m.end % RING_SIZE)}: ${m.from} → ${m.to}`);
  if (moves.length > MAX_LISTED) lines.push(`and ${moves.length - MAX_LISTED} more`);
  getElement("moves").replaceChildren(...lines.map((line) => createElement("li", {}, line)));
}

/** @param {boolean} animate Whether to animate the path of the key. */
function showWalk(animate = false) {
  const key = getInput("key").value;
  const visits = walkClockwise(ring.points, key, Number(getInput("replicas").value));
  const lines = [
    `The key is at ${formatHex(hashLabel(key))}. The walk starts at its successor, goes clockwise, and skips any node that already has a replica.`,
  ];
  let skipped = 0;
  for (const { point, copy } of visits) {
    const past = skipped ? ` (${pluralize(skipped, "virtual node")} skipped)` : "";
    const role = copy === 1 ? "owns it" : "has a replica";
    if (copy)
      lines.push(
        `${copy}. ${point.node} ${role}: ${point.label} at ${formatHex(point.position)}${past}`,
      );
    skipped = copy ? 0 : skipped + 1;
  }
  if (visits.length === 0) lines.push("An empty ring has no owner.");
  getElement("walk").replaceChildren(...lines.map((line) => createElement("li", {}, line)));

  const size = [
    pluralize(nodes.length, "node"),
    `${pluralize(ring.virtualNodes, "vnode")} per node`,
  ];
  const subject = change && change.node.length <= 6 ? change.node : "A node";
  const changeSummary = [
    `${subject} ${change?.action}`,
    `${formatPercent(sumShare(ring.moves))} of keys moved`,
  ];
  const [headline, detail] = ring.moves.length ? changeSummary : size;
  getElement("ring").ariaLabel = `A hash ring. ${headline}, ${detail}.`;
  getElement("ring").classList.toggle("fresh", animate);
  const drawing = [
    drawRing(ring, getColour, isolatedNode),
    drawWalk(key, visits),
    drawCentre(headline, detail),
  ];
  getElement("drawing").replaceChildren(...drawing.flat());
}

/** Returns the first of a, b, … z, aa, ab … that is not a member. */
function generateUnusedName() {
  /** @type {(index: number) => string} */
  const formatName = (index) =>
    index < 0 ? "" : formatName(Math.floor(index / 26) - 1) + (10 + (index % 26)).toString(36);
  let index = 0;
  while (nodes.includes(formatName(index))) index++;
  return formatName(index);
}

/** @param {string} node */
function addNode(node) {
  const uses = COLOURS.map((colour) => nodes.filter((other) => getColour(other) === colour).length);
  colours.set(node, uses.indexOf(Math.min(...uses)));
  change = { before: nodes, node, action: "joined" };
  nodes = [...nodes, node];
  getInput("name").value = "";
  renderAll();
  getElement("members").scrollTop = getElement("members").scrollHeight;
}

/** @param {string} node */
function removeNode(node) {
  const row = nodes.indexOf(node);
  change = { before: nodes, node, action: "left" };
  nodes = nodes.filter((other) => other !== node);
  if (isolatedNode === node) isolatedNode = null;
  renderAll();
  focusRow(Math.min(row, nodes.length - 1), "td button");
}

/** @param {string} node */
function toggleIsolation(node) {
  isolatedNode = isolatedNode === node ? null : node;
  showLoads();
  showWalk();
  focusRow(nodes.indexOf(node), "th button");
}

/**
 * Restores keyboard focus after the rows are rebuilt.
 * @param {number} row
 * @param {string} selector
 */
function focusRow(row, selector) {
  /** @type {HTMLElement} */ (
    getElement("loads").children[row]?.querySelector(selector) ?? getElement("name")
  ).focus();
}

getElement("add").addEventListener("submit", (event) => {
  event.preventDefault();
  const node = getInput("name").value.trim() || generateUnusedName();
  if (nodes.includes(node)) getElement("status").textContent = `${node} is a member already.`;
  else if (nodes.length < Number(settings.maxNodes)) addNode(node);
  else getElement("status").textContent = `The page holds ${settings.maxNodes} nodes at most.`;
});
getElement("save").addEventListener("click", () => {
  const picture = `${new XMLSerializer().serializeToString(getElement("ring")).replaceAll("><", ">\n<")}\n`;
  const href = URL.createObjectURL(new Blob([picture], { type: "image/svg+xml" }));
  createElement("a", { href, download: "ring.svg" }).click();
  URL.revokeObjectURL(href);
});
slider.addEventListener("input", renderAll);
for (const id of ["key", "replicas"])
  getElement(id).addEventListener("input", () => showWalk(true));
renderAll();
