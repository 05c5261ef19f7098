// A new version is fetched at any time, and offered only between games, as taking it reloads the page.

import { sleep } from "../dom.js";
import { connectedState } from "../link.js";
import { setNotices, tell } from "../notices.js";

/** @import { Site } from "./main.js" */

const CHECK_MS = 3600e3;
const LOOK_MS = 500;

/** @returns {Promise<unknown>} */
const nextCheck = () =>
  new Promise((resolve) => {
    setTimeout(resolve, CHECK_MS);
    addEventListener("online", resolve, { once: true });
  });

/** A recording's state says nothing of the players' own game, which may be under way. */
function isBetweenGames() {
  const state = connectedState();
  if (!state || state.source?.live === false) return false;
  const { hasMoves, kind } = state.status;
  return hasMoves ? kind === "won" || kind === "drawn" : kind !== "set-check";
}

/** @param {Site} site */
export async function offerUpdates({ update, install }) {
  let release = await update();
  for (; !release; release = await update()) await nextCheck();
  const ready = release;
  let isDismissed = false;
  const take = () =>
    isBetweenGames() &&
    install(ready).then(
      () => location.reload(),
      () => tell("There is no room for the new version. Delete some games, and try again."),
    );
  const dismiss = () => {
    isDismissed = true;
  };
  for (; !isDismissed; await sleep(LOOK_MS))
    setNotices(
      "update",
      isBetweenGames() ? [{ text: "A new version is ready.", actions: [["Update", take]], dismiss }] : [],
    );
  setNotices("update", []);
}
