// Saying where the players sit, by tapping an edge of the diagram or of the picture.

import { EDGES, edgeOf } from "./diagram.js";
import { $ } from "./dom.js";
import { link, order } from "./link.js";

let choosing = false;

function setChoosing(on) {
  choosing = on;
  dispatchEvent(new Event("redraw"));
}

function choose(seat) {
  setChoosing(false);
  order("seat", { seat });
}

export const startChoosingSeats = () => setChoosing(true);

// What a tap on an edge does, if anything.
export const seatChooser = () => (choosing && !link.state.status.rebuild ? choose : null);

export function showSeats() {
  const { status, board } = link.state;
  const [tapping, name] = [Boolean(seatChooser()), board.players.A.name];
  $("seat-question").hidden = status.rebuild || !(tapping || status.askSeats);
  $("seat-words").textContent = tapping ? `Tap the edge where ${name} sits` : `Is that where ${name} sits?`;
  $("seat-yes").hidden = $("seat-no").hidden = tapping;
  $("seat-cancel").hidden = !tapping;
}

$("seat-yes").onclick = () => choose(EDGES[edgeOf("A", link.state.board)]);
$("seat-no").onclick = startChoosingSeats;
$("seat-cancel").onclick = () => setChoosing(false);
