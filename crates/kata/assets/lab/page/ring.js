// Key placement. It uses linear scans, so it reveals no solution.
"use strict";
/* global hashLabel */
/* exported RING_SIZE, createPoints, walkClockwise, computeArcs, computeMoves, mergeAcrossZero, sumShare */

/** @typedef {{ position: number, node: string, label: string }} Point */
/** @typedef {{ start: number, end: number }} PositionRange Positions, both ends included. */
/** @typedef {PositionRange & { node: string }} Arc */
/** @typedef {PositionRange & { from: string, to: string }} Move */
/** @typedef {{ point: Point, copy: number }} Visit `copy` is 0 if the node has one already. */

const RING_SIZE = 2 ** 32;

/**
 * Returns every node's points, in clockwise order.
 * @param {string[]} nodes
 * @param {number} virtualNodes
 * @returns {Point[]}
 */
function createPoints(nodes, virtualNodes) {
  const points = nodes.flatMap((node) =>
    Array.from({ length: virtualNodes }, (_, i) => {
      const label = `${node}#${i}`;
      return { position: hashLabel(label), node, label };
    }),
  );
  return points.sort(
    (a, b) => a.position - b.position || (toSortKey(a.node) < toSortKey(b.node) ? -1 : 1),
  );
}

/**
 * Returns a string that sorts by code point, as `name` does in Rust. JavaScript compares UTF-16.
 * @param {string} name
 */
function toSortKey(name) {
  return [...name].map((letter) => letter.codePointAt(0)?.toString(16).padStart(6, "0")).join("");
}

/**
 * Returns the points visited until `key` has `copies` replicas, or one on every node.
 * @param {Point[]} points
 * @param {string} key
 * @param {number} copies
 * @returns {Visit[]}
 */
function walkClockwise(points, key, copies) {
  const start = hashLabel(key);
  const ahead = points.filter((point) => point.position >= start);
  const behind = points.filter((point) => point.position < start);
  const targetCount = Math.min(copies, new Set(points.map((point) => point.node)).size);
  const holders = new Set();
  const visits = [];
  for (const point of ahead.concat(behind)) {
    if (holders.size === targetCount) break;
    visits.push({ point, copy: holders.has(point.node) ? 0 : holders.add(point.node).size });
  }
  return visits;
}

/**
 * Returns the arcs and their owners, from position 0 to the last.
 * @param {Point[]} points
 * @returns {Arc[]}
 */
function computeArcs(points) {
  const arcs = [];
  let start = 0;
  // Whatever lies past the last point wraps around to the first.
  const wrap = points.slice(0, 1).map(({ node }) => ({ position: RING_SIZE - 1, node }));
  for (const { position, node } of [...points, ...wrap]) {
    if (position >= start) arcs.push({ start, end: position, node });
    start = position + 1;
  }
  return arcs;
}

/**
 * Returns the ranges whose owner differs, merging adjacent ones with the same owners.
 * @param {Arc[]} before
 * @param {Arc[]} after
 */
function computeMoves(before, after) {
  /** @type {Move[]} */
  const moves = [];
  for (let i = 0, j = 0; i < before.length && j < after.length;) {
    const [from, to] = [before[i].node, after[j].node];
    const start = Math.max(before[i].start, after[j].start);
    const end = Math.min(before[i].end, after[j].end);
    const last = moves.at(-1);
    if (last?.end === start - 1 && last.from === from && last.to === to) last.end = end;
    else if (from !== to) moves.push({ start, end, from, to });
    if (before[i].end === end) i++;
    if (after[j].end === end) j++;
  }
  return moves;
}

/**
 * Joins the last range to the first if they are one arc across zero. Its end is then past RING_SIZE.
 * @template {PositionRange} T
 * @param {T[]} ranges In ascending order.
 * @param {(last: T, first: T) => boolean} haveSameOwners
 */
function mergeAcrossZero(ranges, haveSameOwners) {
  const [first, last] = [ranges[0], ranges[ranges.length - 1]];
  const areAdjacent = ranges.length > 1 && first.start === 0 && last.end === RING_SIZE - 1;
  if (!areAdjacent || !haveSameOwners(last, first)) return ranges;
  return [...ranges.slice(1, -1), { ...last, end: first.end + RING_SIZE }];
}

/**
 * Returns the fraction of the ring that `ranges` cover.
 * @param {PositionRange[]} ranges
 */
function sumShare(ranges) {
  return ranges.reduce((sum, { start, end }) => sum + end - start + 1, 0) / RING_SIZE;
}
