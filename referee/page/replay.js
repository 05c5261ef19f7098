// Stepping through a game and its review: live, saved or opened. It only reads, so play goes on meanwhile.

import { drawDiagram } from "./diagram.js";
import { $, button, element, openDialog, replace } from "./dom.js";
import { historyLine, historySign } from "./history.js";
import { download, gameAddress, latestState, order, request } from "./link.js";
import { tell } from "./notices.js";
import { loadPicture } from "./picture.js";
import { sendToFriend } from "./sending.js";

/** @import { Options } from "./diagram.js" */
/** @import { Complain } from "./dom.js" */
/** @import { Which } from "./link.js" */

/**
 * @typedef {object} Place
 * @property {Which} which
 * @property {Server.GameReview | Server.ShortReview | null} [review]
 * @property {Server.ReviewPage["marks"]} marks
 * @property {string} verdict what is said of the whole game, under a call with no mistake
 * @property {number} at the call that is shown
 * @property {boolean} better whether the better move is shown in its place
 * @property {Complain} complain
 */

/** @type {Partial<Record<string, number>>} */
const KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** @type {Server.ReplayPage & Place} */
let shown;

/** @param {string} started */
export const when = (started) =>
  new Date(started).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Server.ReplayRow} call */
function findingAt({ ply }) {
  const { review } = shown;
  const moves = review && "moves" in review ? review.moves : [];
  return [review?.turning_point, ...moves].find((each) => each?.better && each.ply === ply);
}

function centreStrip() {
  $("replay-strip").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
}

function drawStrip() {
  const { board, calls, at, marks } = shown;
  /** @type {(call: Server.ReplayRow, n: number) => HTMLElement} */
  const stop = (call, n) => {
    const mark = call.ply && marks[call.ply];
    return button(call.ply ? `${call.ply}${mark ? "?" : ""}` : historySign(call, board), () => goTo(n), {
      class: mark ? "mistaken" : null,
      "aria-label": [call.place, call.message, mark].filter(Boolean).join(": "),
      "aria-current": n === at && "step",
      "data-key": n,
    });
  };
  replace($("replay-strip"), calls.map(stop));
  centreStrip();
}

function draw() {
  const { which, board, calls, at, marks, verdict } = shown;
  const call = calls[at];
  const finding = findingAt(call);
  const better = shown.better && finding;
  /** @type {Options} */
  const options = better
    ? { stacks: better.before, moves: better.steps }
    : {
        stacks: call.position,
        path: call.move ?? [],
        step: call.move ? null : call.steps[0],
        [call.event === "win" ? "line" : "marked"]: call.squares,
      };
  drawDiagram($("replay-board"), board, { ...options, active: call.player, counts: false });
  const moment = call.ply ? `${better ? "Before" : "After"} move ${call.ply}` : call.place;
  $("replay-picture-caption").textContent = `${moment}: the mat`;
  $("replay-board-caption").textContent = `${moment}: ${better ? "the better move" : "the stacks"}`;
  const name = better ? call.picture_before : call.picture;
  loadPicture($("replay-picture"), name && gameAddress("picture", which, { name }));
  replace($("replay-call"), historyLine(call, board, marks));
  $("replay-finding").textContent = finding?.message ?? verdict;
  $("replay-better").disabled = !finding;
  $("replay-better").textContent = better ? "Show what was played" : "Show the better move";
  $("replay-count").textContent = call.place;
  drawStrip();
}

/** @param {number} at */
function goTo(at, better = false) {
  shown.at = Math.min(Math.max(at, 0), shown.calls.length - 1);
  shown.better = better;
  draw();
}

function goToTurningPoint() {
  const point = shown.review?.turning_point;
  if (!point) return;
  const at = shown.calls.findIndex(({ ply }) => ply === point.ply);
  goTo(at, true);
}

/** @param {boolean} canKeep */
function showKeep(canKeep) {
  $("replay-keep").disabled = !canKeep;
  $("replay-keep").textContent = canKeep ? "Keep" : "Kept";
}

/**
 * Adds the review once it has been found. One that was `awaited` shows its turning point, unless the reader has moved.
 * @param {boolean} awaited
 */
async function addReview(awaited) {
  const mine = shown;
  const openedAt = mine.at;
  /** @type {Server.ReviewPage | null} */
  const whole = await request(gameAddress("review", mine.which), {}, (text) => mine === shown && mine.complain(text));
  if (mine !== shown) return;
  mine.review = whole?.review ?? mine.review;
  mine.marks = whole?.marks ?? {};
  mine.verdict = mine.review && !mine.review.turning_point ? mine.review.message : "";
  $("replay-turning").hidden = !mine.review?.turning_point;
  draw();
  if (awaited && mine.at === openedAt) goToTurningPoint();
}

/**
 * It opens at this `line` of the list, or at the turning point, or else at the start. Returns whether it did.
 * @param {{ which?: Which, line?: Server.Row, turningPoint?: boolean, complain?: Complain }} where
 */
export async function openReplay({ which = {}, line, turningPoint = false, complain = tell }) {
  /** @type {Server.ReplayPage | null} */
  const replay = await request(gameAddress("replay", which), {}, complain);
  if (replay && !replay.calls.length) complain("That game has no moves yet.");
  if (!replay?.calls.length) return false;
  const { calls, board } = replay;
  const isOnScreen = !which.game && !which.opened;
  const { review, board: onScreen } = latestState();
  shown = {
    ...replay,
    which,
    board: isOnScreen ? { ...board, round: onScreen.round } : board,
    review: isOnScreen ? review : null, // its turning point is known already; the other mistakes take a while to find
    marks: {},
    verdict: which.opened ? "Looking for mistakes…" : "",
    at: 0,
    better: false,
    complain: openDialog("replay"),
  };
  $("replay-title").textContent = `${board.players.A.name} v ${board.players.B.name}`;
  $("replay-when").textContent = which.opened ? "" : when(replay.started);
  $("replay-camera").hidden = !calls.some(({ picture }) => picture);
  $("replay-turning").hidden = $("replay-games").hidden = true;
  $("replay-keep").hidden = !which.opened;
  $("replay-download").hidden = Boolean(which.opened);
  showKeep(replay.canKeep);
  goTo(which.opened ? Infinity : calls.findIndex(({ index, part }) => index === line?.index && part === line.part));
  if (turningPoint) goToTurningPoint();
  addReview(Boolean(which.opened));
  return true;
}

/**
 * Opens the longest of these games, unless another is asked for, with a way to reach the rest.
 * @param {Server.Opened} opened
 * @param {Complain} complain
 * @param {string} [key]
 */
export async function openReview(opened, complain = tell, key = undefined) {
  const { games, warnings } = opened;
  key ??= games.reduce((longest, game) => (game.moves > longest.moves ? game : longest)).key;
  if (!(await openReplay({ which: { opened: key }, complain }))) return false;
  const choice = $("replay-games");
  replace(
    choice,
    games.map((game, n) => element("option", { value: game.key }, `Game ${n + 1} of ${games.length}`)),
  );
  choice.value = key;
  choice.hidden = games.length < 2;
  choice.onchange = () => openReview(opened, shown.complain, choice.value);
  shown.complain(warnings.join(" "));
  return true;
}

new ResizeObserver(centreStrip).observe($("replay-strip"));
$("replay-back").onclick = () => goTo(shown.at - 1);
$("replay-on").onclick = () => goTo(shown.at + 1);
$("replay-better").onclick = () => goTo(shown.at, !shown.better);
$("replay-turning").onclick = goToTurningPoint;
$("replay-send").onclick = () => sendToFriend(shown.which);
$("replay-download").onclick = () => download(gameAddress("record", shown.which), shown.complain);
$("replay-keep").onclick = async () => {
  const mine = shown;
  if ((await order("keep", { opened: mine.which.opened ?? "" }, mine.complain)) && mine === shown) showKeep(false);
};
$("replay").onkeydown = (press) => {
  const by = KEYS[press.key];
  if (!by || press.target === $("replay-games")) return;
  press.preventDefault();
  goTo(shown.at + by);
};
