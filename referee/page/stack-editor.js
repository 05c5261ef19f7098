// A diagram whose stacks can be changed, a tile at a time.

import { drawDiagram } from "./diagram.js";
import { button, replace } from "./dom.js";
import { PLAYERS, token } from "./tiles.js";

/** @import { Options } from "./diagram.js" */

const TALLEST = 7; // a foul can be taller than five

/**
 * Fills `tools` with its buttons. Returns the stacks, which it goes on changing, and a way to draw them again.
 * @param {SVGElement} diagram
 * @param {HTMLElement} tools
 * @param {Server.Board} board
 * @param {number} chosen
 * @param {() => void} changed is told of each change, and of each square that is chosen
 */
export function editStacks(diagram, tools, board, chosen, changed = () => {}) {
  const stacks = [...board.stacks];
  /** @param {Options} more */
  const draw = (more = {}) =>
    drawDiagram(diagram, board, { stacks, chosen, onSquare: choose, active: null, counts: false, ...more });
  /** @param {number} square */
  const choose = (square) => {
    chosen = square;
    draw();
    changed();
  };
  /** @param {(tiles: string) => string} edited */
  const change = (edited) => {
    stacks[chosen] = edited(stacks[chosen].replace("*", "")).slice(0, TALLEST);
    draw();
    changed();
  };
  /** @param {Server.Player} letter */
  const adding = (letter) =>
    button([token(letter, board), `Add ${board.players[letter].colour}`], () => change((tiles) => tiles + letter));
  replace(
    tools,
    PLAYERS.map(adding),
    button("Take the top off", () => change((tiles) => tiles.slice(0, -1))),
  );
  draw();
  return { stacks, draw };
}
