// The game in a minute: one short game, played over and over in three parts.

import { drawDiagram, edgePoint, spot } from "./diagram.js";
import { $, openDialog, shape, sleep } from "./dom.js";
import { PLAYERS, stack } from "./tiles.js";

/** @import { Board, Options } from "./diagram.js" */
/** @import { Point } from "./geometry.js" */

/** @typedef {{ carried: string, from: Point, to: Point }} Hop */

const GLIDE_MS = 800;
const REST_MS = 550;
const PART_MS = 2600;
// Each move is a square to place on, or a walk's squares. The players alternate, from A.
export const PARTS = [[[1], [1], [1], [8]], [[1, 0, 3, 4]], [[6], [1], [5], [7]]];
const LINE = [1, 4, 7];
/** @type {Board} */
const BOARD = {
  players: {
    A: { name: "Red", colour: "Red", rgb: [205, 62, 46], inHand: 5, edge: 0 },
    B: { name: "Blue", colour: "Blue", rgb: [48, 104, 190], inHand: 5, edge: 2 },
  },
  stacks: Array(9).fill(""),
  places: Array(9).fill("A square"),
  toMove: null,
  turns: 0,
  seated: true,
  round: true,
};

const tabs = [...$("lesson-parts").querySelectorAll("button")];
let showing = 0; // goes up to stop the animation that is running

/**
 * Each hop of a move, which it makes on `stacks` as it goes.
 * @param {string[]} stacks
 * @param {number[]} move
 * @param {Server.Player} player
 * @returns {Generator<Hop>}
 */
function* hops(stacks, [first, ...steps], player) {
  let carried = steps.length ? stacks[first] : player;
  let from = steps.length ? spot(first, 0, BOARD) : edgePoint(BOARD.players[player].edge);
  if (steps.length) stacks[first] = "";
  for (const square of steps.length ? steps : [first]) {
    yield { carried, from, to: spot(square, stacks[square].length, BOARD) };
    stacks[square] += carried[0];
    carried = carried.slice(1);
    from = spot(square, stacks[square].length, BOARD);
  }
}

/** @param {Hop} hop */
async function glide({ carried, from, to }) {
  const tiles = shape("g", {}, stack(carried, 0, 0, BOARD));
  /** @param {Point} point */
  const at = ([x, y]) => ({ transform: `translate(${x}px, ${y}px)` });
  /** @type {Point} */
  const over = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2 - 30];
  const easing = matchMedia("(prefers-reduced-motion: reduce)").matches ? "step-end" : "ease-in-out";
  $("lesson-board").append(tiles);
  tiles.animate([from, over, to].map(at), { duration: GLIDE_MS, easing, fill: "forwards" });
  await sleep(GLIDE_MS + REST_MS);
}

/** @param {number} firstPart */
async function play(firstPart) {
  const mine = ++showing;
  const stacks = [...BOARD.stacks];
  /** @param {Options} options */
  const draw = (options) => drawDiagram($("lesson-board"), BOARD, { stacks, counts: false, ...options });
  let count = 0;
  for (const [part, moves] of PARTS.entries()) {
    for (const [n, tab] of tabs.entries()) tab.ariaCurrent = `${n === Math.max(part, firstPart)}`;
    for (const move of moves) {
      const active = PLAYERS[count++ % 2];
      for (const hop of hops(stacks, move, active)) {
        if (part < firstPart) continue;
        draw({ active, path: move.length > 1 ? move : [] });
        await glide(hop);
        if (mine !== showing) return;
      }
    }
    if (part < firstPart) continue;
    draw(part === PARTS.length - 1 ? { line: LINE, active: "A" } : {});
    await sleep(PART_MS);
    if (mine !== showing) return;
  }
  play(0);
}

export function teach() {
  openDialog("lesson");
  play(0);
}

for (const [part, tab] of tabs.entries()) tab.onclick = () => play(part);
$("lesson").onclose = () => showing++;
