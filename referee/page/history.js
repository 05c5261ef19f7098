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
export function historyLine({ event: kind, player, message: text }, board) {
  const sign = kind === "move" && player ? token(player, board) : icon(SIGNS[kind] ?? "edit");
  return [element("span", { class: `mark ${kind}` }, sign), element("span", {}, text)];
}
