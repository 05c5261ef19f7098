// One line of what has happened, in the list or in a replay.

import { element, icon } from "./dom.js";
import { token } from "./tiles.js";

const SIGNS = {
  illegal: "foul",
  restored: "tick",
  repair: "tick",
  pending: "wait",
  takeback: "undo",
  win: "win",
  draw: "draw",
};

export function historyLine({ event: kind, player, message: text }, board) {
  const sign = kind === "move" ? token(player, board) : icon(SIGNS[kind] ?? "edit");
  return [element("span", { class: `mark ${kind}` }, sign), element("span", {}, text)];
}
