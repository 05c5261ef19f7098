// The buttons and their keys.

import { $, label, once, openDialog } from "./dom.js";
import { reportWrongCall } from "./editor.js";
import { teach } from "./lesson.js";
import { openLibrary } from "./library.js";
import { link, momentOf, order } from "./link.js";
import { openReplay } from "./replay.js";
import { openSettings } from "./settings.js";
import { chooseSource } from "./sources.js";
import { startAgain } from "./starting.js";
import { sayAgain } from "./voice.js";
import { stayAwake } from "./wake.js";
import { explainFoul } from "./why.js";

const isPaused = ({ source, status }) => (source?.live ? status.kind === "paused" : Boolean(source?.paused));

// On a narrow screen the list has no room of its own, so it is lent to a dialog.
function openHistory() {
  $("history-room").append($("story-body"));
  openDialog("history-dialog");
}

const ACTIONS = {
  again: sayAgain,
  why: explainFoul,
  allow: once(() => order("allow", momentOf(link.state))),
  undo: once(() => order("undo", momentOf(link.state))),
  pause: once(() => order("pause", { paused: !isPaused(link.state) })),
  hint: once(() => order("hint")),
  "new-game": startAgain,
  "play-referee": startAgain,
  "show-me": () => openReplay({ turningPoint: true }),
  "open-replay": () => openReplay({}),
  "open-library": openLibrary,
  wrong: reportWrongCall,
  moves: openHistory,
  source: chooseSource,
  "welcome-source": chooseSource,
  "welcome-demo": () => order("demo"),
  "open-settings": openSettings,
};

export function showControls() {
  for (const id of Object.keys(ACTIONS)) $(id).disabled = !link.state || Boolean(link.trouble);
  if (!link.state || link.trouble) return;
  const { status, source, picture, canHint, preferences } = link.state;
  $("undo").disabled = !status.canUndo;
  $("hint").disabled = !canHint;
  $("hint").hidden = !preferences.hints;
  $("wrong").disabled = !picture?.marks;
  $("pause").disabled = !source || source.ended;
  label($("pause"), ...(isPaused(link.state) ? ["play", "Carry on"] : ["pause", "Pause"]));
}

for (const [id, act] of Object.entries(ACTIONS)) $(id).onclick = act;
for (const button of document.querySelectorAll("[data-teach]")) button.onclick = teach;
for (const button of document.querySelectorAll("[data-close]")) button.onclick = () => button.closest("dialog").close();
$("history-dialog").onclose = () => $("story").append($("story-body"));
addEventListener("click", stayAwake);
addEventListener("keydown", (press) => {
  if (press.ctrlKey || press.metaKey || press.altKey || press.repeat || document.querySelector("dialog[open]")) return;
  const keyed = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (each) => each.ariaKeyShortcuts === press.key.toUpperCase(),
  );
  if (keyed && (!keyed.hidden || keyed === $("again"))) keyed.click();
});
