// Saying where the players sit, by tapping an edge of the diagram or of the picture.

import { EDGES, edgeOf } from "./diagram.js";
import { $ } from "./dom.js";
import { latestState, order } from "./link.js";

/** @import { Edge } from "./diagram.js" */

let choosing = false;

/** @param {boolean} on */
function setChoosing(on) {
  choosing = on;
  dispatchEvent(new Event("redraw"));
}

/** @param {Edge} seat */
function choose(seat) {
  setChoosing(false);
  order("seat", { seat });
}

export const startChoosingSeats = () => setChoosing(true);

// What a tap on an edge does, if anything.
export const seatChooser = () => (choosing && !latestState().status.rebuild ? choose : null);

/** @param {Server.PageState} state */
export function showSeats({ status, board }) {
  const tapping = Boolean(seatChooser());
  const { name } = board.players.A;
  $("seat-question").hidden = status.rebuild || !(tapping || status.askSeats);
  $("seat-words").textContent = tapping ? `Tap the edge where ${name} sits` : `Is that where ${name} sits?`;
  $("seat-yes").hidden = $("seat-no").hidden = tapping;
  $("seat-cancel").hidden = !tapping;
}

$("seat-yes").onclick = () => choose(EDGES[edgeOf("A", latestState().board)]);
$("seat-no").onclick = startChoosingSeats;
$("seat-cancel").onclick = () => setChoosing(false);
