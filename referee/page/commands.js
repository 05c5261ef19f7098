// Buttons that only send a command. They need no script of their own, as index.html says all that there is to them:
//
//   data-command="undo"                what it sends, along with the game's moment
//   data-enabled-by="status.canUndo"   a flag of the state, without which it is disabled
//   data-shown-by="status.canAllow"    a flag of the state, without which it is hidden

import { once } from "./dom.js";
import { connectedState, latestState, momentOf, order } from "./link.js";

const buttons = [...document.querySelectorAll("button")].filter((button) => button.dataset.command);

/**
 * @param {Server.PageState} state
 * @param {string} path
 */
const flag = (state, path) => Boolean(path.split(".").reduce((part, key) => Reflect.get(part, key), state));

export function showCommandButtons() {
  const state = connectedState();
  for (const button of buttons) {
    const { enabledBy, shownBy } = button.dataset;
    button.disabled = !state || (enabledBy !== undefined && !flag(state, enabledBy));
    if (state && shownBy) button.hidden = !flag(state, shownBy);
  }
}

for (const button of buttons) {
  const command = /** @type {Sent.PlainCommand} */ (button.dataset.command); // as `Html.Buttons` checks
  button.onclick = once(() => order(command, momentOf(latestState())));
}
