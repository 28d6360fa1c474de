// The ring as SVG. Colour is never the only clue: arcs are named, and one node can be isolated.
"use strict";
/* global RING_SIZE, hashLabel */
/* exported drawRing, drawWalk, drawCentre */

/** The radius of each circle, and the width of the two that are bands. */
const [WALK, BAND, MOVED, OUTSIDE] = [180, 232, 274, 302];
const [BAND_WIDTH, MOVED_WIDTH] = [48, 16];
/** With more points than this, their marks would hide the arcs. */
const MAX_MARKS = 120;
/** A fraction of a pixel. Arcs are drawn to the nearest, so a huge ring costs no more to draw. */
const RESOLUTION = RING_SIZE / 4096;
/** The width of a character along a circle. */
const CHARACTER_WIDTH = 14;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} text
 */
function createShape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.textContent = text;
  return element;
}

/**
 * Returns the coordinates of `position` on a circle that starts at the top and runs clockwise.
 * @param {number} position
 * @param {number} radius
 */
function toCoordinates(position, radius) {
  const angle = (2 * Math.PI * position) / RING_SIZE;
  return [Math.sin(angle), -Math.cos(angle)].map((unit) => Math.round(unit * radius * 100) / 100);
}

/**
 * Returns a path along a circle, in two halves since one SVG arc cannot go all the way round.
 * @param {PositionRange} range
 * @param {number} radius
 */
function createArcPath({ start, end }, radius) {
  const createHalfArc = (/** @type {number} */ to) =>
    `A${radius} ${radius} 0 0 1 ${toCoordinates(to, radius)}`;
  return `M${toCoordinates(start, radius)}${createHalfArc((start + end) / 2)}${createHalfArc(end)}`;
}

/**
 * Returns a path across the circles, between two radii.
 * @param {number} position
 * @param {number} inner
 * @param {number} outer
 */
function createRadialPath(position, inner, outer) {
  return `M${toCoordinates(position, inner)}L${toCoordinates(position, outer)}`;
}

/**
 * Returns a text element for the middle of `range`, if it fits.
 * @param {string} text
 * @param {PositionRange} range
 * @param {number} radius
 * @param {string} style
 */
function createCaption(text, { start, end }, radius, style) {
  const arcLength = (2 * Math.PI * radius * (end - start)) / RING_SIZE;
  // Straight text leaves a curved band after a dozen letters. Names tend to differ at the end.
  const letters = [...text];
  const truncatedText = letters.length > 12 ? `…${letters.slice(-11).join("")}` : text;
  if (arcLength < (truncatedText.length + 0.5) * CHARACTER_WIDTH) return [];
  const [x, y] = toCoordinates((start + end) / 2, radius);
  const slope = Math.round((180 * (start + end)) / RING_SIZE) + (y > 0 ? 180 : 0);
  const transform = `rotate(${truncatedText.length > 2 ? slope : 0} ${x} ${y})`;
  return [createShape("text", { x, y, transform, class: style }, truncatedText)];
}

/**
 * @param {{ points: Point[], owned: Map<string, Arc[]>, moves: Move[] }} ring
 * @param {(node: string) => string} getColour
 * @param {string | null} isolatedNode The only node to highlight, if any.
 */
function drawRing({ points, owned, moves }, getColour, isolatedNode) {
  /** @type {(ranges: PositionRange[], radius: number, width: number, colour: string) => Element} */
  const createBand = (ranges, radius, width, colour) => {
    const d = ranges
      .map(({ start, end }) => [Math.round(start / RESOLUTION), Math.round(end / RESOLUTION)])
      .filter(([start, end]) => start < end)
      .map(([start, end]) =>
        createArcPath({ start: start * RESOLUTION, end: end * RESOLUTION }, radius),
      )
      .join("");
    return createShape("path", { d, style: `stroke: ${colour}; stroke-width: ${width}` });
  };
  const nodes = [...owned].map(([node, arcs]) => {
    const group = createShape(
      "g",
      isolatedNode === null || isolatedNode === node ? {} : { class: "dimmed" },
    );
    group.append(createBand(arcs, BAND, BAND_WIDTH, getColour(node)));
    group.append(...arcs.flatMap((arc) => createCaption(node, arc, BAND, "name")));
    return group;
  });

  const [inner, outer] = [BAND - BAND_WIDTH / 2, BAND + BAND_WIDTH / 2];
  const marks = points.length > MAX_MARKS ? [] : points;
  const edges = [inner, outer].map((radius) => createArcPath({ start: 0, end: RING_SIZE }, radius));
  const moved = createShape("g", { id: "moved" });
  moved.append(createBand(moves, MOVED, MOVED_WIDTH + 4, "var(--ink)"));
  for (const [from, lost] of Map.groupBy(moves, (move) => move.from)) {
    moved.append(createBand(lost, MOVED, MOVED_WIDTH, getColour(from)));
  }
  moved.append(
    ...moves.flatMap((move) => createCaption(`${move.from}→${move.to}`, move, OUTSIDE, "")),
  );
  return [
    ...nodes,
    createShape("path", { d: edges.join("") }),
    createShape("path", {
      d: marks.map(({ position }) => createRadialPath(position, inner - 7, outer)).join(""),
      "stroke-width": 3,
    }),
    moved,
    createShape("text", { y: -WALK - 16, x: 12, "font-size": 16 }, "0 →"),
  ];
}

/**
 * Draws the key, its path to its owner, and a numbered badge for each copy.
 * @param {string} key
 * @param {Visit[]} visits
 */
function drawWalk(key, visits) {
  const start = hashLabel(key);
  const holders = visits.filter((visit) => visit.copy > 0);
  const stops = holders.map(({ point }) =>
    point.position < start ? point.position + RING_SIZE : point.position,
  );
  const [x, y] = toCoordinates(start, WALK);
  const dot = createShape("circle", { cx: x, cy: y, r: 8, class: "solid" });
  if (stops.length === 0) return [dot];

  const arrived = createShape("g", { class: "arrived" });
  const onward = createArcPath({ start: stops[0], end: Math.max(...stops) }, WALK);
  arrived.append(createShape("path", { d: onward, "stroke-width": 3, "stroke-dasharray": "3 6" }));
  // Keep a minimum distance between badges, so that they do not overlap.
  let badge = start;
  stops.forEach((stop, index) => {
    badge = Math.max(stop, badge + RING_SIZE / 36);
    const [x, y] = toCoordinates(badge, WALK);
    const d = `M${x},${y}L${toCoordinates(stop, BAND - BAND_WIDTH / 2)}`;
    arrived.prepend(createShape("path", { d, "stroke-width": 2 }));
    arrived.append(
      createShape("circle", { cx: x, cy: y, r: 14, class: index ? "badge" : "solid" }),
      createShape("text", { x, y, class: index ? "" : "reversed" }, `${index + 1}`),
    );
  });
  const d = createArcPath({ start, end: stops[0] }, WALK);
  const [left, top] = toCoordinates(start, WALK - 32);
  return [
    createShape("path", { d, class: "walking", pathLength: 1, "stroke-width": 5 }),
    dot,
    createShape("text", { x: left, y: top }, "key"),
    arrived,
  ];
}

/**
 * @param {string} headline
 * @param {string} detail
 */
function drawCentre(headline, detail) {
  return [
    createShape("text", { y: -16, class: "headline" }, headline),
    createShape("text", { y: 20 }, detail),
  ];
}
