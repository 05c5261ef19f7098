// What the referee sees, drawn over the live picture in the panel's own pixels.

import { EDGES } from "./diagram.js";
import { $, shape } from "./dom.js";
import { labeller } from "./labels.js";
import { PUT_WORDS, arrow, arrowBoxes, handSign, pill, shortened, takeWords } from "./pointers.js";

const LONGEST_NAME = 8;
const RADIUS = { ring: 0.46, tile: 0.3, spot: 0.24 }; // in grid spacings
const SMALL = 0.85; // names and heights, against a step's labels

// The box round a square and its stack.
function boxOf(n, radius, { marks, tops, spacing, squash }) {
  const [[x, y], [, top]] = [marks[n], tops[n]];
  return [x, (y + top) / 2, 2 * radius * spacing, y - top + 2 * radius * spacing * squash];
}

function ring(n, kind, radius, { marks, spacing, squash }) {
  const [[cx, cy], rx] = [marks[n], radius * spacing];
  return shape("ellipse", { class: `ring ${kind}`, "data-square": n, cx, cy, rx, ry: rx * squash });
}

function stepShapes(step, edge, mat, place, taken) {
  const { tops, size } = mat;
  const hand = [step.from, step.to].includes(null) && place.near(edge, PUT_WORDS, size).at;
  const [from, to] = [tops[step.from] ?? hand, tops[step.to] ?? hand];
  const tag = (kind, words, n, otherEnd) =>
    n === null
      ? handSign(kind, hand, size)
      : pill(kind, words, place.beside(boxOf(n, RADIUS.ring, mat), otherEnd, words, size).at, size);
  const width = Math.max(8, Math.min(14, mat.spacing / 9));
  const style = { width, clear: hand ? size : width, inwards: mat.marks[4][0] };
  taken.push(...arrowBoxes(from, to, style));
  return [
    step.from !== null && ring(step.from, "take", RADIUS.ring, mat),
    step.to !== null && ring(step.to, "put", RADIUS.ring, mat),
    tag("take", takeWords(step), step.from, to),
    tag("put", PUT_WORDS, step.to, from),
    arrow(from, to, style),
  ];
}

function stackShapes({ board, status }, mat, place) {
  const size = SMALL * mat.size;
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

// A name with no room is left out. During a step, only the player to whom it is said is named.
function nameShapes({ board, status }, mat, place, choosing) {
  return mat.edges.map((point, edge) => {
    const letter = ["A", "B"].find((each) => board.players[each].edge === edge);
    if (!choosing && !(letter && status.hasMoves && (!status.steps.length || letter === status.player))) return null;
    const name = shortened(board.players[choosing ? "A" : letter].name, LONGEST_NAME);
    const words = choosing ? `${name} here` : name + (board.seated ? "" : "?");
    const { at, free } = place.near(point, words, SMALL * mat.size);
    const drawn = pill(choosing ? "name open" : "name", words, at, SMALL * mat.size);
    drawn.dataset.edge = EDGES[(edge - board.turns + 4) % 4];
    return (free || choosing) && drawn;
  });
}

// `onEdge` is given while the seats are being chosen.
export function drawOverlay(state, { room, size: [width], toPanel }, onEdge) {
  const { picture, board, status } = state;
  if (!picture.marks) {
    const rings = picture.glimpsed.map(toPanel).map(([cx, cy]) => shape("circle", { class: "spot", cx, cy, r: 12 }));
    return $("overlay").replaceChildren(...rings);
  }
  const [marks, tops, edges] = [picture.marks, picture.tops, picture.edges].map((points) => points.map(toPanel));
  const spacing = picture.spacing * width;
  const mat = { marks, tops, edges, spacing, squash: picture.squash, size: Math.max(14, Math.min(22, spacing / 4.6)) };
  const [step, taken] = [status.steps[0], []];
  const place = labeller(room, taken);
  const shapes = step ? [] : stackShapes(state, mat, place);
  taken.push(...marks.map((_, n) => boxOf(n, RADIUS.tile, mat))); // heights lie on the stacks, and nothing else does
  if (step) shapes.push(...stepShapes(step, edges[board.players[status.player ?? "A"].edge], mat, place, taken));
  $("overlay").replaceChildren(...[...shapes, ...nameShapes(state, mat, place, Boolean(onEdge))].filter(Boolean));
  // On the press, as the shapes may have been drawn again by the time of the click.
  $("overlay").onpointerdown = ({ target }) => {
    const chosen = target.closest("[data-edge]");
    if (chosen && onEdge) onEdge(chosen.dataset.edge);
  };
}
