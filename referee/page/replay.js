// Stepping through a game, saved or live. It only reads, so play goes on meanwhile.

import { drawDiagram } from "./diagram.js";
import { $, openDialog, replace } from "./dom.js";
import { historyLine } from "./history.js";
import { latestState, request } from "./link.js";
import { tell } from "./notices.js";

/** @import { Options } from "./diagram.js" */
/** @import { Complain } from "./dom.js" */

/**
 * @typedef {object} Place
 * @property {string} [game] its id in the library
 * @property {Server.GameReview | Server.ShortReview | null} [review]
 * @property {number} at the call that is shown
 * @property {boolean} better whether the better move is shown in its place
 */

/** @type {Partial<Record<string, number>>} */
const KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** @type {Server.ReplayPage & Place} */
let shown;

/**
 * With no `game`, it is the one on the screen.
 * @param {string} what
 * @param {string | undefined} game
 * @param {Record<string, string>} more
 */
export function gameAddress(what, game, more = {}) {
  return `games/${what}?${new URLSearchParams(game === undefined ? more : { game, ...more })}`;
}

/** @param {string} started */
export const when = (started) =>
  new Date(started).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Server.ReplayRow} call */
function findingAt({ ply }) {
  const { review } = shown;
  const moves = review && "moves" in review ? review.moves : [];
  return [review?.turning_point, ...moves].find((each) => each?.better && each.ply === ply);
}

function draw() {
  const { game, board, calls, at, better } = shown;
  const call = calls[at];
  const finding = findingAt(call);
  /** @type {Options} */
  const options =
    better && finding
      ? { stacks: finding.before, moves: finding.steps }
      : {
          stacks: call.position,
          path: call.move ?? [],
          step: call.move ? null : call.steps[0],
          [call.event === "win" ? "line" : "marked"]: call.squares,
        };
  drawDiagram($("replay-board"), board, { ...options, active: call.player, counts: false });
  replace($("replay-call"), historyLine(call, board));
  $("replay-finding").textContent = finding?.message ?? "";
  $("replay-better").hidden = !finding;
  $("replay-better").textContent = better ? "Show what was played" : "Show the better move";
  $("replay-picture").hidden = true;
  $("replay-picture").onload = () => {
    $("replay-picture").hidden = !call.picture;
  };
  if (call.picture) $("replay-picture").src = gameAddress("picture", game, { name: call.picture });
  Object.assign($("replay-slider"), {
    max: calls.length - 1,
    value: at,
    ariaValueText: `${at + 1} of ${calls.length}`,
  });
  $("replay-count").textContent = `${at + 1} of ${calls.length}`;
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

/**
 * It opens at this `line` of the list, or at the turning point, or else at the start.
 * @param {{ game?: string, line?: Server.Row, turningPoint?: boolean, complain?: Complain }} where
 */
export async function openReplay({ game, line, turningPoint = false, complain = tell }) {
  /** @type {Server.ReplayPage | null} */
  const replay = await request(gameAddress("replay", game), {}, complain);
  if (!replay) return;
  if (!replay.calls.length) return complain("That game has no moves yet.");
  const { players } = replay.board;
  const live = game === undefined ? { round: latestState().board.round } : {};
  shown = { ...replay, game, board: { ...replay.board, ...live }, at: 0, better: false };
  const mine = shown;
  $("replay-title").textContent = `${players.A.name} v ${players.B.name}, ${when(replay.started)}`;
  $("replay-download").href = gameAddress("record", game);
  $("replay-export").href = gameAddress("export", game);
  $("replay-turning").hidden = true;
  goTo(replay.calls.findIndex(({ index, part }) => index === line?.index && part === line.part));
  const complainHere = openDialog("replay");
  // The turning point is known already. The other mistakes take a while to find.
  if (turningPoint) {
    mine.review = latestState().review;
    goToTurningPoint();
  }
  /** @type {Server.ReviewPage | null} */
  const whole = await request(gameAddress("review", game), {}, complainHere);
  mine.review = whole?.review ?? mine.review;
  if (mine !== shown || !mine.review) return;
  $("replay-turning").hidden = !mine.review.turning_point;
  draw();
}

$("replay-back").onclick = () => goTo(shown.at - 1);
$("replay-on").onclick = () => goTo(shown.at + 1);
$("replay-slider").oninput = () => goTo($("replay-slider").valueAsNumber);
$("replay-better").onclick = () => goTo(shown.at, !shown.better);
$("replay-turning").onclick = goToTurningPoint;
$("replay").onkeydown = (press) => {
  const by = KEYS[press.key];
  if (!by) return;
  press.preventDefault();
  goTo(shown.at + by);
};
