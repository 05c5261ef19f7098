// A new game, between two players or against the referee.

import { $, openDialog } from "./dom.js";
import { latestState, momentOf, order } from "./link.js";

/** @import { Complain } from "./dom.js" */

const fields = $("start-form").elements;

function showSoloOptions() {
  $("start-solo").hidden = !fields.opponent.value;
}

export function startAgain() {
  const { status, preferences } = latestState();
  const opened = momentOf(latestState());
  fields.opponent.value = preferences.opponent ?? "";
  fields.starts.checked = preferences.refereeStarts;
  $("start-saved").hidden = !status.hasMoves;
  showSoloOptions();
  const complain = openDialog("start");
  $("start-form").onsubmit = async (submit) => {
    submit.preventDefault();
    const opponent = /** @type {Sent.NewGame["opponent"]} */ (fields.opponent.value || null);
    /** @type {Complain} */
    const stale = (complaint) => {
      startAgain();
      complain(complaint);
    };
    if (await order("new-game", { ...opened, opponent, starts: Boolean(opponent) && fields.starts.checked }, stale))
      $("start").close();
  };
}

fields.opponent.onchange = showSoloOptions;
