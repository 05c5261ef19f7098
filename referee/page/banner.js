// The biggest words on the screen: whose turn it is, or the one thing to do next.

import { $, element, icon, replace, whenChanged } from "./dom.js";
import { connectedState, latestState, link } from "./link.js";
import { isPhone } from "./phone.js";
import { token } from "./tiles.js";

/**
 * @typedef {object} BannerWords
 * @property {Server.Banner["kind"] | "idle" | "trouble"} kind
 * @property {string} [lead]
 * @property {string} title
 * @property {string} [detail]
 * @property {Server.Player | null} [player]
 * @property {boolean} [stepping] whether the title is one of a list of steps
 */

const SMALLEST_SHARE = 0.4;
const TROUBLES = {
  stopped: "The referee has stopped. Start it again, and this page will carry on.",
  stuck: "The referee isn't responding. Nobody is watching the mat until it does.",
  offline: "This device has lost its Wi-Fi. I'll carry on as soon as it is back.",
  unreachable: "I can't reach the referee. Check the Wi-Fi, and that the computer is awake and still running it.",
  refused: "This page is no longer paired. Scan the referee's QR code, or open the address that it printed.",
  elsewhere: "The referee is open in another tab. Close that one, and I'll carry on here.",
  unstarted:
    "The referee couldn't start in this browser. Close other tabs, and reload this one; or try another browser.",
  broken: "The referee has stopped. Reload this page, and your game will carry on.",
};
/** @type {Partial<Record<BannerWords["kind"], string>>} */
const SIGNS = {
  looking: "eye",
  unclear: "blind",
  pending: "wait",
  foul: "foul",
  rebuilding: "undo",
  clearing: "new",
  paused: "pause",
  drawn: "draw",
  hint: "hint",
  film: "film",
  trouble: "blind",
};

/**
 * The first sentence is read from across the table, and the rest from near by.
 * @param {string} words
 */
function split(words) {
  const [, title, detail] = words.match(/^(.{6,}?[.!?]) (.+)$/s) ?? [null, words, ""];
  return { title, detail };
}

/** @param {Server.PageState} state */
export function aimingWords({ picture, source, status }) {
  if (!picture || !source?.live || status.hasMoves) return "";
  if (picture.marks) return picture.advice[0] ?? "";
  return picture.glimpsed.length ? `I can see ${picture.glimpsed.length} of the nine X's.` : "";
}

/** @returns {BannerWords} */
export function bannerWords() {
  if (link.trouble) return { kind: "trouble", ...split(TROUBLES[link.trouble]) };
  const state = latestState();
  const { status, source, history, phone, picture, score, review, preferences } = state;
  const { kind, headline, steps, player, rule } = status;
  if (!source) return { kind: "idle", title: "Ready to referee.", detail: "I need a camera that can see your mat." };
  if (phone?.chosen && !phone.sender && !picture) {
    return {
      kind: "idle",
      title: "Waiting for the phone.",
      detail: isPhone ? "Start its camera below." : "Scan the code to use it as the camera.",
    };
  }
  if (steps.length) {
    const later = steps[0].number ? steps.slice(1).map((step) => step.message) : [];
    const detail = (kind !== "foul" && rule) || later.join(" ");
    return { kind, player, lead: headline, title: steps[0].message, detail, stepping: true };
  }
  if (kind === "coach" || kind === "film") return { kind, title: headline, detail: rule };
  if (kind === "set-check") return { kind, lead: "Check my set", ...split(headline) };
  const last = history.findLast((line) => !["win", "draw"].includes(line.event))?.message ?? "";
  if (["won", "drawn"].includes(kind))
    return {
      kind,
      player,
      lead: score?.message,
      title: headline,
      detail: [rule, review?.message].filter(Boolean).join(" ") || last,
    };
  if (source.ended) return { kind: "idle", title: "The recording has ended.", detail: last };
  if (kind === "playing" && !status.ifSeated) {
    return {
      kind,
      player,
      lead: preferences.opponent ? `Against me, at the ${preferences.opponent} level` : "",
      title: headline,
      detail: aimingWords(state) || last || score?.text || "Place a tile on any X to start.",
    };
  }
  const { title, detail } = split(headline);
  return {
    kind,
    player: kind === "opponent" ? player : null,
    title,
    detail: [aimingWords(state), detail].filter(Boolean).join(" "),
  };
}

// The banner never grows, so long names shrink the words, and in the end push out the least of them.
function fit() {
  const words = $("words");
  const [content] = words.getElementsByTagName("div");
  for (const crowded of [false, true]) {
    $("detail").hidden = crowded;
    for (let share = 1; share >= SMALLEST_SHARE; share -= 0.05) {
      words.style.setProperty("--share", `${share}`);
      if (content.offsetHeight <= words.clientHeight) return;
    }
  }
}

/**
 * @param {Server.PageStep[]} done
 * @param {Server.PageStep[]} left
 */
function progress(done, left) {
  const steps = [...done.map(() => "done"), ...left.map((_, n) => (n ? "later" : "now"))];
  $("progress").ariaLabel = steps.length > 1 ? `Step ${done.length + 1} of ${steps.length}` : null;
  return (
    steps.length > 1 && steps.map((kind, n) => element("li", { class: kind }, kind === "done" ? icon("tick") : n + 1))
  );
}

export function showBanner() {
  const words = bannerWords();
  const { status, board, review } = connectedState() ?? {};
  const { done, steps: left } = words.stepping && status ? status : { done: [], steps: [] };
  $("again").hidden = !words.stepping && !["pending", "unclear", "coach", "set-check"].includes(words.kind);
  $("why").hidden = words.kind !== "foul";
  $("show-me").hidden = !["won", "drawn"].includes(words.kind) || !review?.turning_point;
  $("send-game").hidden = !["won", "drawn"].includes(words.kind);
  if (link.trouble) for (const answer of $("answers").querySelectorAll("button")) answer.hidden = true;
  whenChanged("banner", [words, done.length, left.length, board?.players, board?.round], () => {
    document.body.dataset.kind = words.kind;
    $("lead").textContent = words.lead ?? "";
    $("title").textContent = words.title;
    $("detail").textContent = words.detail ?? "";
    const sign = SIGNS[words.kind];
    replace($("sign"), !sign && words.player && board ? token(words.player, board) : icon(sign ?? "eye"));
    replace($("progress"), progress(done, left));
    fit();
  });
}

new ResizeObserver(fit).observe($("words"));
