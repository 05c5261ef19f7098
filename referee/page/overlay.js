// What the referee sees, drawn over the live picture in the panel's own pixels.

import { EDGES } from "./diagram.js";
import { $, replace, shape } from "./dom.js";
import { labeller } from "./labels.js";
import {
  arrow,
  arrowBoxes,
  handSign,
  LIFT_WORDS,
  PUT_WORDS,
  pill,
  shortened,
  straightArrow,
  takeWords,
  walkPlan,
} from "./pointers.js";
import { PLAYERS } from "./tiles.js";

/** @import { Edge } from "./diagram.js" */
/** @import { Framing } from "./framing.js" */
/** @import { Box, Point } from "./geometry.js" */
/** @import { Labeller } from "./labels.js" */

/**
 * The picture's geometry in pixels, and the size of a step's labels.
 * @typedef {{ marks: Point[], tops: Point[], edges: Point[], spacing: number, squash: number, size: number }} Mat
 */

const LONGEST_NAME = 8;
const RADIUS = { ring: 0.46, tile: 0.3, spot: 0.24 }; // in grid spacings
const SMALL = 0.85; // names and heights, against a step's labels

/**
 * The box round a square and its stack.
 * @param {number} n
 * @param {number} radius
 * @param {Mat} mat
 * @returns {Box}
 */
function boxOf(n, radius, { marks, tops, spacing, squash }) {
  const [[x, y], [, top]] = [marks[n], tops[n]];
  return [x, (y + top) / 2, 2 * radius * spacing, y - top + 2 * radius * spacing * squash];
}

/**
 * @param {number} n
 * @param {string} kind
 * @param {number} radius
 * @param {Mat} mat
 */
function ring(n, kind, radius, { marks, spacing, squash }) {
  const [[cx, cy], rx] = [marks[n], radius * spacing];
  return shape("ellipse", { class: `ring ${kind}`, "data-square": n, cx, cy, rx, ry: rx * squash });
}

/**
 * @param {Server.PageStep} step
 * @param {Point} edge
 * @param {Mat} mat
 * @param {Labeller} place
 * @param {Box[]} taken
 */
function stepShapes(step, edge, mat, place, taken) {
  const { tops, size } = mat;
  const byHand = step.from === null || step.to === null;
  const hand = byHand ? place.near(edge, PUT_WORDS, size).at : edge;
  const [from, to] = [step.from, step.to].map((n) => (n === null ? hand : tops[n]));
  /** @type {(kind: string, words: string, n: number | null, otherEnd: Point) => SVGElement} */
  const tag = (kind, words, n, otherEnd) =>
    n === null
      ? handSign(kind, hand, size)
      : pill(kind, words, place.beside(boxOf(n, RADIUS.ring, mat), otherEnd, words, size).at, size);
  const width = Math.max(8, Math.min(14, mat.spacing / 9));
  const style = { width, clear: byHand ? size : width, inwards: mat.marks[4][0] };
  taken.push(...arrowBoxes(from, to, style));
  return [
    step.from !== null && ring(step.from, "take", RADIUS.ring, mat),
    step.to !== null && ring(step.to, "put", RADIUS.ring, mat),
    arrow(from, to, style),
    tag("take", takeWords(step), step.from, to),
    tag("put", PUT_WORDS, step.to, from),
  ];
}

/**
 * A walk's whole path. Each number lies on the square that it is for.
 * @param {Server.PageStep[]} steps
 * @param {Mat} mat
 * @param {Labeller} place
 * @param {Box[]} taken
 */
function walkShapes(steps, mat, place, taken) {
  const { marks, spacing, size } = mat;
  const { legs, stops } = walkPlan(steps);
  const [{ from: origin, to: next }] = steps;
  const width = Math.max(5, Math.min(10, spacing / 13));
  const arrows = legs.map(([from, to]) => {
    const length = Math.hypot(marks[to][0] - marks[from][0], marks[to][1] - marks[from][1]);
    const isRetraced = legs.some((leg) => leg[0] === to && leg[1] === from);
    const clear = Math.min(0.9 * size, 0.25 * length);
    taken.push([(marks[from][0] + marks[to][0]) / 2, (marks[from][1] + marks[to][1]) / 2, 3 * width, 3 * width]);
    return straightArrow(marks[from], marks[to], { width, clear, aside: isRetraced ? 1.3 * width : 0 });
  });
  return [
    origin !== null && ring(origin, "take", RADIUS.ring, mat),
    next !== null && ring(next, "put", RADIUS.ring, mat),
    ...arrows,
    ...stops.map(([n, numbers]) => pill("put stop", numbers, marks[n], size)),
    origin !== null &&
      next !== null &&
      pill("take", LIFT_WORDS, place.beside(boxOf(origin, RADIUS.ring, mat), marks[next], LIFT_WORDS, size).at, size),
  ];
}

/**
 * @param {Server.PageState} state
 * @param {Mat} mat
 * @param {Labeller} place
 */
function stackShapes({ board, status }, mat, place) {
  const size = SMALL * mat.size;
  /** @type {(tiles: string, n: number) => SVGElement} */
  const height = (tiles, n) => {
    const words = tiles === "*" ? "?" : `${tiles.length}`;
    return pill("height", words, place.near(mat.tops[n], words, size).at, size);
  };
  return [
    board.line.length > 0 && shape("polyline", { class: "line", points: board.line.map((n) => mat.tops[n]).join(" ") }),
    ...board.marked.map((n) => ring(n, "marked", RADIUS.ring, mat)),
    ...board.stacks.map((tiles, n) =>
      tiles ? height(tiles, n) : !status.hasMoves && ring(n, "spot", RADIUS.spot, mat),
    ),
  ];
}

/**
 * A name with no room is left out. During a step, only the player to whom it is said is named.
 * @param {Server.PageState} state
 * @param {Mat} mat
 * @param {Labeller} place
 * @param {boolean} choosing
 */
function nameShapes({ board, status }, mat, place, choosing) {
  return mat.edges.map((point, edge) => {
    const letter = choosing ? (status.person ?? "A") : PLAYERS.find((each) => board.players[each].edge === edge);
    const named = choosing || (status.hasMoves && (!status.steps.length || letter === status.player));
    if (!letter || !named) return null;
    const name = shortened(board.players[letter].name, LONGEST_NAME);
    const words = choosing ? `${name} here` : name + (board.seated ? "" : "?");
    const { at, free } = place.near(point, words, SMALL * mat.size);
    const drawn = pill(choosing ? "name open" : "name", words, at, SMALL * mat.size);
    drawn.dataset.edge = EDGES[(edge - board.turns + 4) % 4];
    return (free || choosing) && drawn;
  });
}

/**
 * @param {Server.Geometry} picture
 * @param {Point[]} found its marks
 * @param {Framing} framing
 * @returns {Mat}
 */
function matOf(picture, found, { size: [width], toPanel }) {
  const [marks, tops, edges] = [found, picture.tops, picture.edges].map((points) => points.map(toPanel));
  const spacing = picture.spacing * width;
  return { marks, tops, edges, spacing, squash: picture.squash, size: Math.max(14, Math.min(22, spacing / 4.6)) };
}

/**
 * Rings some squares of a still picture.
 * @param {SVGElement} target
 * @param {number[]} squares
 * @param {Server.Geometry} picture
 * @param {Framing} framing
 */
export function drawMarks(target, squares, picture, framing) {
  const mat = picture.marks && matOf(picture, picture.marks, framing);
  target.removeAttribute("viewBox");
  replace(target, mat && squares.map((n) => ring(n, "marked", RADIUS.ring, mat)));
}

/**
 * `onEdge` is given while the seats are being chosen.
 * @param {Server.PageState} state
 * @param {Server.Geometry} picture
 * @param {Framing} framing
 * @param {((edge: Edge) => void) | null} onEdge
 */
export function drawOverlay(state, picture, framing, onEdge) {
  const { room, toPanel } = framing;
  const { board, status } = state;
  if (!picture.marks) {
    const rings = picture.glimpsed.map(toPanel).map(([cx, cy]) => shape("circle", { class: "spot", cx, cy, r: 12 }));
    return replace($("overlay"), rings);
  }
  const mat = matOf(picture, picture.marks, framing);
  const { marks, edges } = mat;
  const step = status.steps.at(0);
  /** @type {Box[]} */
  const taken = [];
  const place = labeller(room, taken);
  const shapes = step ? [] : stackShapes(state, mat, place);
  taken.push(...marks.map((_, n) => boxOf(n, RADIUS.tile, mat))); // heights lie on the stacks, and nothing else does
  if (step?.number) shapes.push(...walkShapes(status.steps, mat, place, taken));
  else if (step) shapes.push(...stepShapes(step, edges[board.players[status.player ?? "A"].edge], mat, place, taken));
  replace($("overlay"), shapes, nameShapes(state, mat, place, Boolean(onEdge)));
  // On the press, as the shapes may have been drawn again by the time of the click.
  $("overlay").onpointerdown = ({ target }) => {
    const chosen = EDGES.find((edge) => target instanceof Element && target.closest(`[data-edge="${edge}"]`));
    if (chosen) onEdge?.(chosen);
  };
}
