// Correcting the stacks, and labelling a wrong call. Each acts on the moment at which its dialog was opened.

import { $, openDialog } from "./dom.js";
import { latestState, momentOf, order } from "./link.js";
import { tell } from "./notices.js";
import { loadPicture } from "./picture.js";
import { editStacks } from "./stack-editor.js";
import { PLAYERS } from "./tiles.js";

/** @import { Complain } from "./dom.js" */

/** @typedef {(stacks: string[], toMove: Server.Player, complain: Complain) => Promise<object | null>} Apply */

const SAVED_MS = 20000;

/**
 * Opens the editor, which closes once `apply` has had an answer.
 * @param {object} form
 * @param {string} form.title
 * @param {string} form.action
 * @param {Server.Board} form.board
 * @param {number} form.chosen
 * @param {boolean} [form.asksTurn]
 * @param {Apply} form.apply
 */
function edit({ title, action, board, chosen, asksTurn, apply }) {
  const seen = { ...board, stacks: board.stacks.map((tiles) => (tiles === "*" ? "" : tiles)) };
  const { stacks } = editStacks($("draft"), $("editor-tools"), seen, chosen);
  const turn = $("editor-form").elements.turn;
  for (const letter of PLAYERS) $(`turn-${letter}`).textContent = board.players[letter].name;
  $("editor-title").textContent = title;
  $("editor-apply").textContent = action;
  $("editor-turn").hidden = !asksTurn;
  turn.value = board.toMove ?? "A";
  const complain = openDialog("editor");
  $("editor-form").onsubmit = async (submit) => {
    submit.preventDefault();
    if (await apply(stacks, PLAYERS[turn.selectedIndex], complain)) $("editor").close();
  };
}

/** @param {number} chosen */
export function correct(chosen) {
  const opened = momentOf(latestState());
  /** @type {Apply} */
  const apply = (stacks, player, complain) =>
    order("correct", { ...opened, position: stacks, to_move: player }, (complaint) => {
      const stale = JSON.stringify(opened) !== JSON.stringify(momentOf(latestState()));
      if (stale) correct(chosen);
      complain(stale ? `${complaint} Here is the mat as I have it now.` : complaint);
    });
  edit({
    title: "Correct the stacks",
    action: "Correct it",
    board: latestState().board,
    chosen,
    asksTurn: true,
    apply,
  });
}

/**
 * Shows the picture in which no mat was found. It can't be saved until it has been shown.
 * @param {string} clip
 */
function offerWholePicture(clip) {
  const save = $("whole-clip-save");
  save.disabled = true;
  loadPicture($("whole-clip-picture"), `pictures/${clip}`).then((isShown) => {
    save.disabled = !isShown;
  });
  const complain = openDialog("whole-clip");
  save.onclick = async () => {
    const saved = await order("save-whole-clip", { clip }, complain);
    if (!saved) return;
    $("whole-clip").close();
    tell(`The picture is saved in ${saved.folder}.`, SAVED_MS);
  };
}

export async function reportWrongCall() {
  const round = latestState().board.round;
  const held = await order("hold-clip", {});
  if (!held) return;
  if (!held.board) return offerWholePicture(held.clip);
  /** @type {Apply} */
  const apply = async (stacks, _, complain) => {
    const saved = await order("save-clip", { clip: held.clip, position: stacks }, complain);
    if (saved)
      tell(`The clip is saved in ${saved.folder}. The game is unchanged: tap a stack to correct it.`, SAVED_MS);
    return saved;
  };
  const chosen = held.board.marked[0] ?? held.board.path.at(-1) ?? 4;
  edit({
    title: "What was really on the mat?",
    action: "Save the clip",
    board: { ...held.board, round },
    chosen,
    apply,
  });
}
