// Finding room for labels on the picture. Everything is in the panel's pixels.

import { byAxis } from "./geometry.js";
import { pillSize } from "./pointers.js";

/** @import { Box, Point } from "./geometry.js" */

/** @typedef {ReturnType<typeof labeller>} Labeller */

const NUDGES = [0, 1, -1, 2, -2, 3, -3, 4, -4];
const MARGIN = 3;

/**
 * @param {Box} one
 * @param {Box} other
 */
function overlap([x, y, w, h], [a, b, c, d]) {
  /** @type {(apart: number, one: number, other: number) => number} */
  const across = (apart, one, other) => Math.max(0, Math.min(one, other, (one + other) / 2 + MARGIN - Math.abs(apart)));
  return across(x - a, w, c) * across(y - b, h, d);
}

/**
 * Each label is kept inside the panel, and off the boxes in `taken`, which it then joins.
 * @param {Point} room
 * @param {Box[]} taken
 */
export function labeller(room, taken) {
  /** @param {Box} box */
  const covered = (box) => taken.reduce((sum, other) => sum + overlap(box, other), 0);

  /**
   * @param {Point} extent the label's size
   * @param {Point[]} points where it might go
   * @param {(at: Point, covered: number) => number} cost
   */
  function best(extent, points, cost) {
    const choices = points.map((point) => {
      const at = byAxis((axis) => {
        const clearance = extent[axis] / 2 + MARGIN;
        return Math.min(Math.max(point[axis], clearance), room[axis] - clearance);
      });
      const area = covered([...at, ...extent]);
      return { at, free: area === 0, cost: cost(at, area) };
    });
    const [{ at, free }] = choices.sort((a, b) => a.cost - b.cost);
    taken.push([...at, ...extent]);
    return { at, free };
  }

  /**
   * The nearest free place.
   * @param {Point} point
   * @param {string} words
   * @param {number} size
   */
  function near([x, y], words, size) {
    /** @type {Point[]} */
    const points = NUDGES.flatMap((dx) => NUDGES.map((dy) => [x + dx * size, y + 0.7 * dy * size]));
    return best(pillSize(words, size), points, ([a, b], area) => Math.hypot(a - x, b - y) + (area > 0 ? room[0] : 0));
  }

  /**
   * A place touching its own box, or it would seem to be about another. It prefers the side away from `avoid`.
   * @param {Box} box
   * @param {Point} avoid
   * @param {string} words
   * @param {number} size
   */
  function beside([x, y, width, height], avoid, words, size) {
    const extent = pillSize(words, size);
    /** @type {Point[]} */
    const points = Array.from({ length: 8 }, (_, n) => [
      x + (Math.cos((n * Math.PI) / 4) * (width + extent[0])) / 2,
      y + (Math.sin((n * Math.PI) / 4) * (height + extent[1])) / 2,
    ]);
    return best(
      extent,
      points,
      ([a, b], area) => area + size * (Math.hypot(a - x, b - y) - Math.hypot(a - avoid[0], b - avoid[1]) / 4),
    );
  }

  return { near, beside };
}
