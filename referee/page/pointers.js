// How a step or a walk is pointed out, the same on the picture and on the diagram.

import { shape } from "./dom.js";
import { byAxis } from "./geometry.js";

/** @import { Box, Point } from "./geometry.js" */

/** @typedef {{ width: number, clear: number, inwards: number }} ArrowStyle */

/**
 * An arrow bends upwards, as a hand would, or else towards `inwards`.
 * @param {Point} from
 * @param {Point} to
 * @param {ArrowStyle} style
 * @returns {Point}
 */
function controlPoint([x0, y0], [x1, y1], { width, inwards }) {
  const length = Math.hypot(x1 - x0, y1 - y0) || 1;
  let [nx, ny] = [(y0 - y1) / length, (x1 - x0) / length];
  if (Math.abs(ny) > 0.4 ? ny > 0 : nx * (inwards - (x0 + x1) / 2 || 1) < 0) [nx, ny] = [-nx, -ny];
  const bend = Math.max(0.3 * length, Math.min(5.5 * width, 14 * width - 0.6 * length));
  return [(x0 + x1) / 2 + nx * bend, (y0 + y1) / 2 + ny * bend];
}

/**
 * Boxes along an arrow, for labels to keep off.
 * @param {Point} from
 * @param {Point} to
 * @param {ArrowStyle} style
 * @returns {Box[]}
 */
export function arrowBoxes(from, to, style) {
  const control = controlPoint(from, to, style);
  /** @param {number} t */
  const at = (t) => byAxis((n) => (1 - t) ** 2 * from[n] + 2 * t * (1 - t) * control[n] + t ** 2 * to[n]);
  return [0.15, 0.3, 0.5, 0.7, 0.85].map((t) => [...at(t), 2.5 * style.width, 2.5 * style.width]);
}

/**
 * It stops `clear` short of each end.
 * @param {Point} from
 * @param {Point} control
 * @param {Point} to
 * @param {{ width: number, clear: number }} style
 */
function curvedArrow([x0, y0], [cx, cy], [x1, y1], { width, clear }) {
  /** @type {(x: number, y: number, by: number) => Point} */
  const towards = (x, y, by) => {
    const share = by / Math.hypot(cx - x, cy - y);
    return [x + (cx - x) * share, y + (cy - y) * share];
  };
  const [start, tip, neck] = [towards(x0, y0, clear), towards(x1, y1, clear), towards(x1, y1, clear + 2.3 * width)];
  const [wx, wy] = [0.62 * (neck[1] - tip[1]), 0.62 * (tip[0] - neck[0])];
  const shaft = `M${start}Q${cx},${cy} ${neck}`;
  const head = `M${tip}L${neck[0] + wx},${neck[1] + wy}L${neck[0] - wx},${neck[1] - wy}z`;
  /** @type {(kind: string, extra: number) => SVGElement[]} */
  const layer = (kind, extra) => [
    shape("path", { class: kind, d: shaft, fill: "none", "stroke-width": width + extra }),
    shape("path", { class: `${kind} head`, d: head, "stroke-width": extra + 1 }),
  ];
  return shape("g", { class: "arrow" }, layer("rim", width / 2), layer("core", 0));
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {ArrowStyle} style
 */
export const arrow = (from, to, style) => curvedArrow(from, controlPoint(from, to, style), to, style);

/**
 * It lies `aside` to the right of the way between two points.
 * @param {Point} from
 * @param {Point} to
 * @param {{ width: number, clear: number, aside: number }} style
 */
export function straightArrow(from, to, style) {
  const share = style.aside / Math.hypot(to[0] - from[0], to[1] - from[1]);
  const shift = [(from[1] - to[1]) * share, (to[0] - from[0]) * share];
  /** @param {number} t */
  const at = (t) => byAxis((axis) => from[axis] + t * (to[axis] - from[axis]) + shift[axis]);
  return curvedArrow(at(0), at(0.4), at(1), style);
}

/**
 * A walk's `legs`, each a pair of squares, and its `stops`, each a square with the numbers of the steps that end there.
 * @param {Server.PageStep[]} steps
 */
export function walkPlan(steps) {
  const path = [steps[0].from, ...steps.map((step) => step.to)].filter((n) => n !== null);
  const ends = new Set(steps.map((step) => step.to).filter((n) => n !== null));
  /** @param {number} n */
  const numbers = (n) => steps.flatMap(({ to, number }) => (to === n ? [number] : [])).join(",");
  return {
    legs: path.slice(1).map((to, n) => /** @type {const} */ ([path[n], to])),
    stops: [...ends].map((n) => /** @type {const} */ ([n, numbers(n)])),
  };
}

/**
 * @param {string} words
 * @param {number} size
 * @returns {Point}
 */
export const pillSize = (words, size) => [size * (0.62 * [...words].length + 1), size * 1.45];

/**
 * @param {string} kind
 * @param {string} words
 * @param {Point} middle
 * @param {number} size
 */
export function pill(kind, words, [x, y], size) {
  const [width, height] = pillSize(words, size);
  return shape(
    "g",
    { class: `pill ${kind}` },
    shape("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: height / 2 }),
    shape("text", { x, y, "font-size": size }, words),
  );
}

/** @param {Server.PageStep} step */
export const takeWords = ({ tiles }) => `TAKE ${tiles.length}`;
export const PUT_WORDS = "PUT";
export const LIFT_WORDS = "LIFT";

/**
 * @param {string} kind
 * @param {Point} middle
 * @param {number} size
 */
export function handSign(kind, [x, y], size) {
  const sign = shape("use", {
    href: "#icon-hand",
    x: x - 0.8 * size,
    y: y - 0.8 * size,
    width: 1.6 * size,
    height: 1.6 * size,
  });
  return shape(
    "g",
    { class: `pill hand ${kind}` },
    shape("rect", { x: x - size, y: y - size, width: 2 * size, height: 2 * size, rx: size }),
    sign,
  );
}

/**
 * @param {string} name
 * @param {number} most
 */
export const shortened = (name, most) => ([...name].length > most ? `${[...name].slice(0, most - 1).join("")}…` : name);
