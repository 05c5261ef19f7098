// Finding room for labels on the picture. A box is [middle x, middle y, width, height], in the panel's pixels.

import { pillSize } from "./pointers.js";

const NUDGES = [0, 1, -1, 2, -2, 3, -3, 4, -4];
const MARGIN = 3;

function overlap([x, y, w, h], [a, b, c, d]) {
  const across = (apart, one, other) => Math.max(0, Math.min(one, other, (one + other) / 2 + MARGIN - Math.abs(apart)));
  return across(x - a, w, c) * across(y - b, h, d);
}

// Each label is kept inside the panel, and off the boxes in `taken`, which it then joins.
export function labeller(room, taken) {
  function best(words, size, points, cost) {
    const extent = pillSize(words, size);
    const inside = (at, n) => Math.min(Math.max(at, extent[n] / 2 + MARGIN), room[n] - extent[n] / 2 - MARGIN);
    const covered = (box) => taken.reduce((sum, other) => sum + overlap(box, other), 0);
    const boxes = points(extent).map((point) => [...point.map(inside), ...extent]);
    const [[, box]] = boxes.map((box) => [cost(box, covered(box)), box]).sort(([a], [b]) => a - b);
    const free = covered(box) === 0;
    taken.push(box);
    return { at: box.slice(0, 2), free };
  }

  return {
    // The nearest free place.
    near([x, y], words, size) {
      const points = () => NUDGES.flatMap((dx) => NUDGES.map((dy) => [x + dx * size, y + 0.7 * dy * size]));
      return best(words, size, points, ([a, b], covered) => Math.hypot(a - x, b - y) + (covered > 0) * room[0]);
    },
    // Always touching its own box, or it would seem to be about another. It prefers the side away from `avoid`.
    beside([x, y, width, height], avoid, words, size) {
      const points = ([w, h]) =>
        Array.from({ length: 8 }, (_, n) => [
          x + (Math.cos((n * Math.PI) / 4) * (width + w)) / 2,
          y + (Math.sin((n * Math.PI) / 4) * (height + h)) / 2,
        ]);
      const cost = ([a, b], covered) =>
        covered + size * (Math.hypot(a - x, b - y) - Math.hypot(a - avoid[0], b - avoid[1]) / 4);
      return best(words, size, points, cost);
    },
  };
}
