// The game in a minute: one short game, played over and over in three parts.

import { drawDiagram, edgePoint, spot } from "./diagram.js";
import { $, openDialog, shape, sleep } from "./dom.js";
import { stack } from "./tiles.js";

const GLIDE_MS = 800;
const REST_MS = 550;
const PART_MS = 2600;
// Each move is a square to place on, or a walk's squares. The players alternate, from A.
export const PARTS = [[[1], [1], [1], [8]], [[1, 0, 3, 4]], [[6], [1], [5], [7]]];
const LINE = [1, 4, 7];
const PLAYERS = {
  A: { name: "Red", colour: "Red", rgb: [205, 62, 46], edge: 0 },
  B: { name: "Blue", colour: "Blue", rgb: [48, 104, 190], edge: 2 },
};
const BOARD = { players: PLAYERS, turns: 0, seated: true, places: Array(9).fill("A square") };

const tabs = [...$("lesson-parts").querySelectorAll("button")];
let showing = 0; // goes up to stop the animation that is running

// Each hop of a move: the stacks that stay, the tiles that travel, and where they go from and to.
function* hops(stacks, [first, ...steps], player) {
  let carried = steps.length ? stacks[first] : player;
  let from = steps.length ? spot(first, 0, BOARD) : edgePoint(PLAYERS[player].edge);
  if (steps.length) stacks[first] = "";
  for (const square of steps.length ? steps : [first]) {
    yield { carried, from, to: spot(square, stacks[square].length, BOARD) };
    [stacks[square], carried] = [stacks[square] + carried[0], carried.slice(1)];
    from = spot(square, stacks[square].length, BOARD);
  }
}

async function glide({ carried, from, to }) {
  const tiles = shape("g", {}, stack(carried, 0, 0, BOARD));
  const at = ([x, y]) => ({ transform: `translate(${x}px, ${y}px)` });
  const over = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2 - 30];
  const easing = matchMedia("(prefers-reduced-motion: reduce)").matches ? "step-end" : "ease-in-out";
  $("lesson-board").append(tiles);
  tiles.animate([from, over, to].map(at), { duration: GLIDE_MS, easing, fill: "forwards" });
  await sleep(GLIDE_MS + REST_MS);
}

async function play(firstPart) {
  const mine = ++showing;
  const stacks = Array(9).fill("");
  const draw = (options) => drawDiagram($("lesson-board"), BOARD, { stacks, counts: false, ...options });
  let count = 0;
  for (const [part, moves] of PARTS.entries()) {
    tabs.forEach((tab, n) => (tab.ariaCurrent = n === Math.max(part, firstPart)));
    for (const move of moves) {
      const active = "AB"[count++ % 2];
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

tabs.forEach((tab, part) => (tab.onclick = () => play(part)));
$("lesson").onclose = () => showing++;
