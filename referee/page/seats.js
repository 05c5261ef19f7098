// Saying where the players sit, by tapping an edge of the diagram or of the picture.

import { EDGES, edgeOf } from "./diagram.js";
import { $ } from "./dom.js";
import { latestState, order } from "./link.js";
import { shortened } from "./pointers.js";

/** @import { Edge } from "./diagram.js" */

const LONGEST_NAME = 10;

let choosing = false;

/** @param {boolean} on */
function setChoosing(on) {
  choosing = on;
  dispatchEvent(new Event("redraw"));
}

/** Whose seat is asked for: against the referee, the person's. */
export const askedAbout = () => latestState().status.person ?? "A";

/** @param {Edge} edge */
function choose(edge) {
  setChoosing(false);
  order("seat", { seat: askedAbout() === "A" ? edge : EDGES[(EDGES.indexOf(edge) + 2) % 4] });
}

export const startChoosingSeats = () => setChoosing(true);

// What a tap on an edge does, if anything.
export function seatChooser() {
  const { rebuild, askSeats } = latestState().status;
  return choosing && (askSeats || !rebuild) ? choose : null;
}

/** @param {Server.PageState} state */
export function showSeats({ status, board }) {
  const tapping = Boolean(seatChooser());
  const sits = status.person ? "you sit" : `${shortened(board.players.A.name, LONGEST_NAME)} sits`;
  const there = status.person
    ? `Do you sit where ${shortened(board.players[status.person].name, LONGEST_NAME)} is shown?`
    : `Is that where ${sits}?`;
  $("seat-question").hidden = !(tapping || status.askSeats);
  $("seat-words").textContent = tapping ? `Tap the edge where ${sits}` : there;
  $("seat-yes").hidden = $("seat-no").hidden = tapping;
  $("seat-cancel").hidden = !tapping;
}

$("seat-yes").onclick = () => choose(EDGES[edgeOf(askedAbout(), latestState().board)]);
$("seat-no").onclick = startChoosingSeats;
$("seat-cancel").onclick = () => setChoosing(false);
