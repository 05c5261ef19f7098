// Things to know besides the game. They lie over a corner of the picture, so they push nothing off the screen.

import { $, button, element, icon, replace, whenChanged } from "./dom.js";

/** @typedef {{ text: string, dismiss?: () => unknown, actions?: [words: string, act: () => unknown][] }} Notice */

const PASSING_MS = 8000;

/** @type {Map<string, Notice[]>} */
const notices = new Map();
let timer = 0;

/**
 * Replaces one owner's notices. An empty list takes them down.
 * @param {string} owner
 * @param {Notice[]} list
 */
export function setNotices(owner, list) {
  notices.set(owner, list);
  const all = [...notices.values()].flat();
  whenChanged(
    "notices",
    all.map(({ text }) => text),
    () => replace($("notices"), all.map(drawn)),
  );
}

/** @param {Notice} notice */
function drawn({ text, dismiss, actions = [] }) {
  return element(
    "div",
    { class: "notice" },
    element("p", {}, text),
    actions.map(([words, act]) => button(words, act, { class: "main" })),
    dismiss && button(icon("close"), dismiss, { class: "plain", "aria-label": "Dismiss" }),
  );
}

/**
 * For the answer to something that was just pressed.
 * @param {string} text
 */
export function tell(text, ms = PASSING_MS) {
  const dismiss = () => setNotices("passing", []);
  setNotices("passing", [{ text, dismiss }]);
  clearTimeout(timer);
  timer = setTimeout(dismiss, ms);
}
