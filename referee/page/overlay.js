// What the referee sees, drawn over the live picture in the panel's own pixels.

import { EDGES } from "./diagram.js";
import { $, replace, shape } from "./dom.js";
import { labeller } from "./labels.js";
import { arrow, arrowBoxes, handSign, PUT_WORDS, pill, shortened, takeWords } from "./pointers.js";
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
    tag("take", takeWords(step), step.from, to),
    tag("put", PUT_WORDS, step.to, from),
    arrow(from, to, style),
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
    const letter = choosing ? "A" : PLAYERS.find((each) => board.players[each].edge === edge);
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
 * `onEdge` is given while the seats are being chosen.
 * @param {Server.PageState} state
 * @param {Server.Geometry} picture
 * @param {Framing} framing
 * @param {((edge: Edge) => void) | null} onEdge
 */
export function drawOverlay(state, picture, { room, size: [width], toPanel }, onEdge) {
  const { board, status } = state;
  if (!picture.marks) {
    const rings = picture.glimpsed.map(toPanel).map(([cx, cy]) => shape("circle", { class: "spot", cx, cy, r: 12 }));
    return replace($("overlay"), rings);
  }
  const [marks, tops, edges] = [picture.marks, picture.tops, picture.edges].map((points) => points.map(toPanel));
  const spacing = picture.spacing * width;
  const mat = { marks, tops, edges, spacing, squash: picture.squash, size: Math.max(14, Math.min(22, spacing / 4.6)) };
  const step = status.steps.at(0);
  /** @type {Box[]} */
  const taken = [];
  const place = labeller(room, taken);
  const shapes = step ? [] : stackShapes(state, mat, place);
  taken.push(...marks.map((_, n) => boxOf(n, RADIUS.tile, mat))); // heights lie on the stacks, and nothing else does
  if (step) shapes.push(...stepShapes(step, edges[board.players[status.player ?? "A"].edge], mat, place, taken));
  replace($("overlay"), shapes, nameShapes(state, mat, place, Boolean(onEdge)));
  // On the press, as the shapes may have been drawn again by the time of the click.
  $("overlay").onpointerdown = ({ target }) => {
    const chosen = EDGES.find((edge) => target instanceof Element && target.closest(`[data-edge="${edge}"]`));
    if (chosen) onEdge?.(chosen);
  };
}
