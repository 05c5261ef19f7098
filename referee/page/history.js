// One line of what has happened, in the list or in a replay.

import { element, icon } from "./dom.js";
import { token } from "./tiles.js";

/** @type {Partial<Record<string, string>>} */
const SIGNS = {
  illegal: "foul",
  restored: "tick",
  repair: "tick",
  pending: "wait",
  takeback: "undo",
  win: "win",
  draw: "draw",
};

/**
 * @param {Server.Row} row
 * @param {Server.Board} board
 */
export function historySign({ event: kind, player }, board) {
  const sign = kind === "move" && player ? token(player, board) : icon(SIGNS[kind] ?? "edit");
  return element("span", { class: `mark ${kind}` }, sign);
}

/**
 * A move has the number by which the review speaks of it.
 * @param {Server.Row} row
 * @param {Server.Board} board
 * @param {Server.ReviewPage["marks"]} marks
 */
export function historyLine(row, board, marks) {
  const { ply, message } = row;
  const mark = ply && marks[ply];
  const words = [ply ? element("b", { class: "ply" }, `${ply}. `) : null, message];
  return [
    historySign(row, board),
    element("span", {}, words, mark ? [" ", element("strong", { class: "mistake" }, mark)] : null),
  ];
}
