// A new game, between two players or against the referee.

import { $, openDialog } from "./dom.js";
import { link, momentOf, order } from "./link.js";

const fields = $("start-form").elements;

export function startAgain() {
  const { status, preferences } = link.state;
  const opened = momentOf(link.state);
  fields.opponent.value = preferences.opponent ?? "";
  fields.starts.checked = preferences.refereeStarts;
  $("start-saved").hidden = !status.hasMoves;
  (fields.opponent.onchange = () => ($("start-solo").hidden = !fields.opponent.value))();
  const complain = openDialog("start");
  $("start-form").onsubmit = async (submit) => {
    submit.preventDefault();
    const opponent = fields.opponent.value || null;
    const stale = (complaint) => {
      startAgain();
      complain(complaint);
    };
    if (await order("new-game", { ...opened, opponent, starts: Boolean(opponent) && fields.starts.checked }, stale))
      $("start").close();
  };
}
