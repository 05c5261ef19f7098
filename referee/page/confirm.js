// Asking before something that is hard to take back.

import { $, openDialog } from "./dom.js";

/**
 * @param {string} question
 * @param {string} detail
 * @param {string} action
 * @param {() => unknown} act
 */
export function confirmThat(question, detail, action, act) {
  $("confirm-title").textContent = question;
  $("confirm-detail").textContent = detail;
  $("confirm-yes").textContent = action;
  $("confirm-yes").onclick = () => {
    $("confirm").close();
    act();
  };
  openDialog("confirm");
}
