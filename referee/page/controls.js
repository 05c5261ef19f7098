// The buttons that do more than send a command, and every button's key.

import { $, label, once, openDialog } from "./dom.js";
import { reportWrongCall } from "./editor.js";
import { openRules } from "./lesson.js";
import { openLibrary } from "./library.js";
import { connectedState, latestState, link, order } from "./link.js";
import { offerToOpen } from "./opening.js";
import { openReplay } from "./replay.js";
import { sendToFriend } from "./sending.js";
import { openSettings } from "./settings.js";
import { chooseSource } from "./sources.js";
import { checkSet, playReferee, startAgain, teach } from "./starting.js";
import { sayAgain } from "./voice.js";
import { stayAwake } from "./wake.js";
import { explainFoul } from "./why.js";

/** @param {Server.PageState} state */
const isPaused = ({ source, status }) => (source?.live ? status.kind === "paused" : Boolean(source?.paused));

// On a narrow screen the list has no room of its own, so it is lent to a dialog.
function openHistory() {
  $("history-room").append($("story-body"));
  openDialog("history-dialog");
}

/** @type {[HTMLButtonElement, (click: MouseEvent) => unknown][]} */
const ACTIONS = [
  [$("again"), sayAgain],
  [$("why"), explainFoul],
  [$("pause"), once(() => order("pause", { paused: !isPaused(latestState()) }))],
  [$("new-game"), () => startAgain()],
  [$("play-referee"), playReferee],
  [$("show-me"), () => openReplay({ turningPoint: true })],
  [$("open-replay"), () => openReplay({})],
  [$("send-game"), () => sendToFriend({})],
  [$("open-game"), offerToOpen],
  [$("welcome-open"), offerToOpen],
  [$("check-set"), checkSet],
  [$("welcome-check"), checkSet],
  [$("start-check"), checkSet],
  [$("open-library"), openLibrary],
  [$("wrong"), reportWrongCall],
  [$("moves"), openHistory],
  [$("source"), chooseSource],
  [$("welcome-source"), chooseSource],
  [$("open-settings"), openSettings],
  [$("welcome-teach"), teach],
  [$("teach"), teach],
  [$("rules-teach"), teach],
];

export function showControls() {
  const state = connectedState();
  for (const [button] of ACTIONS) button.disabled = !state;
  if (!state) return;
  const isFilm = state.status.kind === "film";
  $("wrong").disabled = !state.picture || isFilm;
  $("pause").disabled = !state.source || state.source.ended || isFilm;
  $("new-game").disabled = $("open-settings").disabled = isFilm;
  if (isPaused(state)) label($("pause"), "play", "Carry on");
  else label($("pause"), "pause", "Pause");
}

for (const [button, act] of ACTIONS) button.onclick = act;
for (const button of document.querySelectorAll("[data-rules]"))
  button.addEventListener("click", () => link.state && openRules());
for (const button of document.querySelectorAll("[data-close]"))
  button.addEventListener("click", () => button.closest("dialog")?.close());
$("history-dialog").onclose = () => $("story").append($("story-body"));
addEventListener("click", stayAwake);
addEventListener("keydown", (press) => {
  if (press.ctrlKey || press.metaKey || press.altKey || press.repeat || document.querySelector("dialog[open]")) return;
  const keyed = [...document.querySelectorAll("button")].find(
    (each) => each.ariaKeyShortcuts === press.key.toUpperCase(),
  );
  if (keyed && (!keyed.hidden || keyed === $("again"))) keyed.click();
});
