// A new game, between two players, coached, or against the referee.

import { confirmThat } from "./confirm.js";
import { $, openDialog } from "./dom.js";
import { latestState, momentOf, order } from "./link.js";
import { chooseSource } from "./sources.js";

/** @import { Complain } from "./dom.js" */

const fields = $("start-form").elements;

function showSoloOptions() {
  $("start-solo").hidden = !fields.opponent.value;
}

/** @param {string} level to offer, if the referee isn't playing already */
export function startAgain(level = "") {
  const { status, preferences, source } = latestState();
  const opened = momentOf(latestState());
  fields.opponent.value = preferences.opponent ?? level;
  fields.starts.checked = preferences.refereeStarts;
  $("start-saved").hidden = !status.hasMoves;
  $("start-checking").hidden = !status.canCheckSet || source?.live === false;
  showSoloOptions();
  const complain = openDialog("start");
  $("start-form").onsubmit = async (submit) => {
    submit.preventDefault();
    const opponent = /** @type {Sent.NewGame["opponent"]} */ (fields.opponent.value || null);
    /** @type {Complain} */
    const stale = (complaint) => {
      startAgain(level);
      complain(complaint);
    };
    if (await order("new-game", { ...opened, opponent, starts: Boolean(opponent) && fields.starts.checked }, stale))
      $("start").close();
  };
}

export const playReferee = () => startAgain("easy");

export function teach() {
  const { status, source } = latestState();
  $("lesson").close();
  const begin = async () => (await order("teach", {})) && !latestState().source && chooseSource();
  if (source?.live && status.hasMoves && !["won", "drawn"].includes(status.kind))
    confirmThat("Start a coached game?", "The game on the mat stays saved.", "Teach us", begin);
  else begin();
}

export async function checkSet() {
  $("start").close();
  if ((await order("check-set", {})) && !latestState().source) chooseSource();
}

fields.opponent.onchange = showSoloOptions;
