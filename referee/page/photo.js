// A photo's position, to correct, and a hint for it.

import { EDGES } from "./diagram.js";
import { $, openDialog } from "./dom.js";
import { post } from "./link.js";
import { loadPicture } from "./picture.js";
import { editStacks } from "./stack-editor.js";
import { PLAYERS } from "./tiles.js";
import { recite } from "./voice.js";

const CENTRE = 4;
const ADVICE = "Choose a square to correct it. Say where the players sit, as a line runs between them.";
const fields = $("photo-form").elements;

/**
 * Whoever has fewer tiles on the mat is the likelier to move.
 * @param {string[]} stacks
 */
function likelyMover(stacks) {
  const [a, b] = PLAYERS.map((letter) => stacks.join("").split(letter).length);
  return b < a ? "B" : "A";
}

/**
 * @param {string} name
 * @param {Server.PhotoReading} reading
 */
export function openPhoto(name, { board, sure }) {
  const { A, B } = board.players;
  const complain = openDialog("photo");
  let version = 0; // of the question, so that a late answer to an earlier one is dropped
  const changed = () => {
    version += 1;
    A.edge = Math.max(0, fields.seat.selectedIndex - 1);
    B.edge = (A.edge + 2) % EDGES.length;
    complain("");
    $("photo-hint").disabled = false;
    $("photo-words").textContent = `${sure ? "This is what I see." : "I'm not sure of every stack."} ${ADVICE}`;
    editor.draw({ active: PLAYERS[fields.turn.selectedIndex], bare: !fields.seat.value });
  };
  const editor = editStacks($("photo-board"), $("photo-tools"), board, CENTRE, changed);
  $("photo-title").textContent = name;
  $("photo-sitter").textContent = `${A.name} sits`;
  for (const [n, letter] of PLAYERS.entries()) fields.turn.options[n].textContent = board.players[letter].name;
  fields.turn.value = likelyMover(board.stacks);
  fields.seat.value = ""; // a photo doesn't show it, and a guess could give a wrong hint
  fields.turn.onchange = fields.seat.onchange = changed;
  loadPicture($("photo-picture"), "photo");
  changed();
  $("photo-form").onsubmit = async (submit) => {
    submit.preventDefault();
    changed();
    const asked = version;
    const player = PLAYERS[fields.turn.selectedIndex];
    $("photo-hint").disabled = true;
    $("photo-words").textContent = "Looking for a good move.";
    const question = { position: editor.stacks, player, seat: EDGES[A.edge], colours: [A.rgb, B.rgb] };
    /** @type {Server.PositionHint | null} */
    const hint = await post("photo/hint", question, (text) => asked === version && complain(text));
    if (asked !== version) return;
    $("photo-hint").disabled = false;
    $("photo-words").textContent = hint?.message ?? "";
    if (!hint) return;
    editor.draw({ moves: hint.steps, chosen: undefined, active: player });
    recite([{ text: hint.message }], false);
  };
  $("photo").onclose = () => {
    version += 1;
  };
}
