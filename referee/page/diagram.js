// The mat as a diagram. It lies the same way as the picture.

import { replace, shape } from "./dom.js";
import { byAxis } from "./geometry.js";
import {
  arrow,
  handSign,
  LIFT_WORDS,
  PUT_WORDS,
  pill,
  shortened,
  straightArrow,
  takeWords,
  walkPlan,
} from "./pointers.js";
import { PLAYERS, stack, TILE, tile } from "./tiles.js";

/** @import { Attributes, Content } from "./dom.js" */
/** @import { Point } from "./geometry.js" */

/** @typedef {(typeof EDGES)[number]} Edge */
/** @typedef {Omit<Server.Board, "legal" | "marked" | "line" | "path">} Board */

/**
 * @typedef {object} Options
 * @property {string[]} [stacks] in place of the board's
 * @property {Server.PageStep | null} [step] to point out
 * @property {Server.PageStep[]} [moves] a whole move's steps
 * @property {number[]} [path] of the last move
 * @property {number[]} [marked]
 * @property {number[]} [line] that won
 * @property {number[][]} [lines] in its place, where there may be two
 * @property {number[]} [barred] squares that a rule is against
 * @property {boolean} [named] with each square's place written on it
 * @property {number} [chosen]
 * @property {Server.Player | null} [active] in place of the player to move
 * @property {boolean} [counts] of the tiles in hand
 * @property {boolean} [bare] with no names
 * @property {(square: number) => void} [onSquare]
 * @property {(edge: Edge) => void} [onEdge]
 * @property {Server.Player} [sitter] whose edge that chooses
 * @property {() => void} [onName]
 */

export const EDGES = /** @type {const} */ (["near", "right", "far", "left"]);
const SIZE = 400;
const CELL = 106;
const MIDDLE = SIZE / 2;
const FOOT = 24; // below a cell's middle, to leave room for a tall stack
const BAR = { length: 300, depth: 31, out: 183 };
const PAST_THE_NAME = [
  [72, 0],
  [0, 72],
  [72, 0],
  [0, -72],
];
const LIFT = 9;
const RIM = 5;
const LONGEST_NAME = { alone: 12, besideCount: 9 };

/**
 * The middle of a square's cell, once the camera has moved `turns` sides round the mat.
 * @param {number} square
 * @param {number} turns
 * @returns {Point}
 */
function cell(square, turns) {
  let [file, rank] = [square % 3, Math.floor(square / 3)];
  for (let n = 0; n < turns; n++) [file, rank] = [rank, 2 - file];
  return [MIDDLE + (file - 1) * CELL, MIDDLE - (rank - 1) * CELL];
}

/**
 * Where a tile would rest on a stack of this height.
 * @param {number} square
 * @param {number} height
 * @param {Board} board
 * @returns {Point}
 */
export function spot(square, height, { turns }) {
  const [x, y] = cell(square, turns);
  return [x, y + FOOT - height * TILE.thickness];
}

/**
 * @param {Server.Player} letter
 * @param {Board} board
 */
export const edgeOf = (letter, { players, turns }) => (players[letter].edge - turns + 4) % 4;

/**
 * @param {number} edge
 * @returns {Point}
 */
export function edgePoint(edge) {
  const [x, y] = [
    [0, 1],
    [1, 0],
    [0, -1],
    [-1, 0],
  ][edge];
  return [MIDDLE + x * BAR.out, MIDDLE + y * BAR.out];
}

/**
 * @param {string} key
 * @param {string} name
 * @param {() => void} act
 */
function pressable(key, name, act) {
  /** @param {KeyboardEvent} press */
  const onkeydown = (press) => {
    if (![" ", "Enter"].includes(press.key)) return;
    press.preventDefault();
    act();
  };
  return { role: "button", tabindex: 0, "data-key": key, "aria-label": name, onclick: act, onkeydown };
}

/**
 * @param {string} tiles
 * @param {number} square
 * @param {Board} board
 */
function described(tiles, square, { places, players }) {
  const colours = [...tiles]
    .reverse()
    .map((letter) => (letter === "A" || letter === "B" ? players[letter].colour : "unknown"));
  return `${places[square]}: ${tiles === "*" ? "hidden" : tiles ? `from the top, ${colours.join(", ")}` : "empty"}`;
}

/**
 * @param {number} n
 * @param {Board} board
 * @param {Options} options
 */
function square(n, board, { step, moves = [], marked = [], lines = [], barred = [], chosen, onSquare }) {
  const [x, y] = cell(n, board.turns);
  const tiles = board.stacks[n];
  const lifted = step?.from === n ? step.tiles.length : 0;
  const resting = tiles === "*" ? "" : tiles.slice(0, tiles.length - lifted);
  const [, top] = spot(n, resting.length, board);
  const kinds = {
    take: (step ?? moves[0])?.from === n,
    put: (step ?? moves[0])?.to === n,
    later: moves.slice(1).some(({ to }) => to === n),
    barred: barred.includes(n),
    marked: marked.includes(n),
    won: lines.flat().includes(n),
    chosen: chosen === n,
  };
  const classes = Object.entries(kinds).flatMap(([kind, applies]) => (applies ? [kind] : []));
  const name = described(tiles, n, board);
  return shape(
    "g",
    {
      class: ["square", ...classes].join(" "),
      "data-square": n,
      "data-stack": tiles,
      ...(onSquare ? pressable(`square ${n}`, name, () => onSquare(n)) : { role: "img", "aria-label": name }),
    },
    shape("rect", {
      class: "cell",
      x: x - CELL / 2 + 2,
      y: y - CELL / 2 + 2,
      width: CELL - 4,
      height: CELL - 4,
      rx: 14,
    }),
    tiles === "*"
      ? shape("text", { class: "count", x, y, "font-size": 40 }, "?")
      : shape("path", { class: "cross", d: `M${x - 12},${y + FOOT - 14}l24,17m0,-17l-24,17` }),
    stack(resting, x, y + FOOT, board),
    lifted > 0 && stack(tiles.slice(-lifted), x, top - LIFT, board),
    step?.to === n && shape("g", { class: "ghost" }, stack(step.tiles, x, top, board)),
  );
}

/**
 * The heights of stacks and, if they are `named`, the squares' places.
 * @param {Board} board
 * @param {Options} options
 */
function squareWords(board, { named }) {
  return board.stacks.flatMap((tiles, n) => {
    const [x, y] = cell(n, board.turns);
    if (named)
      return board.places[n]
        .split(" ")
        .map((word, line) => shape("text", { class: "count", x, y: y - 34 + 25 * line, "font-size": 25 }, word));
    return tiles.length > 1
      ? [shape("text", { class: "count", x: x + 42, y: y + FOOT + 6, "font-size": 21 }, tiles.length)]
      : [];
  });
}

/**
 * @param {number} edge
 * @param {Attributes} attributes
 * @param {...Content} children
 */
function bar(edge, attributes, ...children) {
  const { length, depth } = BAR;
  return shape(
    "g",
    {
      ...attributes,
      "data-edge": EDGES[edge],
      transform: `translate(${edgePoint(edge)}) rotate(${[0, 90, 0, -90][edge]})`,
    },
    shape("rect", { class: "reach", x: -length / 2, y: -depth, width: length, height: 2 * depth }),
    shape("rect", { class: "bar", x: -length / 2, y: -depth / 2, width: length, height: depth, rx: depth / 2 }),
    ...children,
  );
}

/**
 * @param {Board} board
 * @param {Options} options
 */
function seats(board, { onEdge, onName, sitter = "A", active = board.toMove, counts = true }) {
  return EDGES.map((name, edge) => {
    const letter = PLAYERS.find((each) => edgeOf(each, board) === edge);
    const player = letter && board.players[letter];
    const asked = `${shortened(board.players[sitter].name, LONGEST_NAME.alone)} sits here`;
    const press = onEdge
      ? pressable(`edge ${edge}`, `${board.players[sitter].name} sits at the ${name} edge`, () => onEdge(name))
      : player && onName && pressable(`edge ${edge}`, `${player.name}, ${player.inHand} in hand. Change seats`, onName);
    if (onEdge && letter !== sitter)
      return bar(edge, { class: "seat open", ...press }, shape("text", { "font-size": 18 }, asked));
    if (!letter || !player) return null;
    const longest = LONGEST_NAME[counts ? "besideCount" : "alone"];
    const words = onEdge ? asked : shortened(player.name, longest) + (board.seated ? "" : "?");
    return bar(
      edge,
      { class: `seat ${letter === active || onEdge ? "active" : ""}`, ...press },
      shape("rect", { class: "backing", x: -147, y: -12.5, width: 41, height: 25, rx: 12.5 }),
      shape("g", { transform: "translate(-126 3) scale(.46)" }, tile(letter, 0, 0, board)),
      shape("text", { class: "who", x: -102, "font-size": 20 }, words),
      counts && !onEdge && shape("text", { class: "held", x: 138, "font-size": 15 }, `${player.inHand} in hand`),
    );
  });
}

/**
 * A label goes under its square, unless the arrow leaves or comes in that way.
 * @param {Point} point
 * @param {Point} other
 */
const goesAbove = ([x, y], [otherX, otherY]) => otherY - y > 0.35 * Math.abs(otherX - x);

/**
 * @param {Board} board
 * @param {Server.PageStep} step
 * @param {Server.Player} player whose hand it is
 */
function pointer(board, step, player) {
  const edge = edgeOf(player, board);
  const hand = byAxis((axis) => MIDDLE + 0.96 * (edgePoint(edge)[axis] - MIDDLE) + PAST_THE_NAME[edge][axis]);
  /** @type {(n: number, more: number) => Point} */
  const above = (n, more) => spot(n, board.stacks[n].length + more, board);
  const from = step.from === null ? hand : above(step.from, 0.6);
  const to = step.to === null ? hand : above(step.to, step.tiles.length);
  /** @param {number | null} n */
  const foot = (n) => (n === null ? hand : spot(n, 0, board));
  /** @type {(n: number, other: number | null, more: number) => Point} */
  const beside = (n, other, more) => (goesAbove(foot(n), foot(other)) ? above(n, more + 2.4) : spot(n, -2.1, board));
  return [
    arrow(from, to, { width: 11, clear: 18, inwards: MIDDLE }),
    step.from === null
      ? handSign("take", hand, 22)
      : pill("take", takeWords(step), beside(step.from, step.to, 0.6), 19),
    step.to === null
      ? handSign("put", hand, 22)
      : pill("put", PUT_WORDS, beside(step.to, step.from, step.tiles.length), 19),
  ];
}

/**
 * A whole move at once. A walk's arrows keep to the right of their way, so that a step back doesn't hide one.
 * @param {Board} board
 * @param {Server.PageStep[]} steps
 */
function wholeMove(board, steps) {
  const [first] = steps;
  if (!first || first.to === null) return [];
  if (!first.number) {
    const placed = stack(first.tiles, ...spot(first.to, board.stacks[first.to].length, board), board);
    return [shape("g", { class: "ghost" }, placed), pill("put", "HERE", spot(first.to, -2.1, board), 19)];
  }
  const { legs, stops } = walkPlan(steps);
  /** @type {(n: number, right: number, down: number) => Point} */
  const within = (n, right, down) => byAxis((axis) => cell(n, board.turns)[axis] + [right, down][axis]);
  const goesDown = first.from !== null && within(first.to, 0, 0)[1] > within(first.from, 0, 0)[1];
  return [
    ...legs.map(([from, to]) =>
      straightArrow(within(from, 0, -2), within(to, 0, -2), { width: 8, clear: 27, aside: 11 }),
    ),
    ...stops.map(([n, numbers]) => pill("put stop", numbers, within(n, 5 * numbers.length - 41, -37), 20)),
    first.from !== null &&
      pill("take", LIFT_WORDS, goesDown ? within(first.from, 27, -46) : within(first.from, -27, 44), 15),
  ];
}

/**
 * @param {SVGElement} target
 * @param {Board} given
 * @param {Options} options
 */
export function drawDiagram(target, given, options) {
  const board = { ...given, stacks: options.stacks ?? given.stacks };
  const { path = [], line = [], lines = [line], bare, step, moves } = options;
  const half = 1.5 * CELL + 3;
  /** @param {number[]} squares */
  const feet = (squares) => squares.map((n) => spot(n, 0, board)).join(" ");
  const backToFront = [...Array(9).keys()].sort((a, b) => {
    const [[ax, ay], [bx, by]] = [cell(a, board.turns), cell(b, board.turns)];
    return ay - by || ax - bx;
  });
  // No room is kept for an edge at which nobody sits.
  const [left, top] = [1, 0].map((axis) =>
    !bare && (options.onEdge || edgeOf("A", board) % 2 === axis) ? 0 : MIDDLE - half - RIM,
  );
  target.setAttribute("viewBox", `${left} ${top} ${SIZE - 2 * left} ${SIZE - 2 * top}`);
  replace(
    target,
    shape("rect", { class: "mat", x: MIDDLE - half, y: MIDDLE - half, width: 2 * half, height: 2 * half, rx: 18 }),
    path.length > 1 && shape("polyline", { class: "trail", points: feet(path) }),
    path.length === 1 &&
      shape("ellipse", { class: "placed", rx: 46, ry: 28, transform: `translate(${spot(path[0], 0.3, board)})` }),
    lines.map((each) => each.length > 0 && shape("polyline", { class: "line", points: feet(each) })),
    !bare && seats(board, options),
    backToFront.map((n) => square(n, board, { ...options, lines })),
    step && pointer(board, step, options.active ?? "A"),
    moves && wholeMove(board, moves),
    squareWords(board, options),
  );
}
