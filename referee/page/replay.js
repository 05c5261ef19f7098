// Stepping through a game, saved or live. It only reads, so play goes on meanwhile.

import { drawDiagram } from "./diagram.js";
import { $, openDialog, replace } from "./dom.js";
import { historyLine } from "./history.js";
import { link, request } from "./link.js";
import { tell } from "./notices.js";

const KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

let shown = null; // {game, board, calls, review, at, better}

// With no `game`, it is the one on the screen.
export function gameAddress(what, game, more = {}) {
  return `games/${what}?${new URLSearchParams(game === undefined ? more : { game, ...more })}`;
}

export const when = (started) =>
  new Date(started).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function findingAt({ ply }) {
  const { turning_point: turningPoint, moves = [] } = shown.review ?? {};
  return [turningPoint, ...moves].find((each) => each?.better && each.ply === ply);
}

function draw() {
  const { game, board, calls, at, better } = shown;
  const call = calls[at];
  const finding = findingAt(call);
  const options = better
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
  $("replay-picture").onload = () => ($("replay-picture").hidden = !call.picture);
  if (call.picture) $("replay-picture").src = gameAddress("picture", game, { name: call.picture });
  Object.assign($("replay-slider"), {
    max: calls.length - 1,
    value: at,
    ariaValueText: `${at + 1} of ${calls.length}`,
  });
  $("replay-count").textContent = `${at + 1} of ${calls.length}`;
}

function goTo(at, better = false) {
  Object.assign(shown, { at: Math.min(Math.max(at, 0), shown.calls.length - 1), better });
  draw();
}

const goToTurningPoint = () =>
  goTo(
    shown.calls.findIndex(({ ply }) => ply === shown.review.turning_point.ply),
    true,
  );

// It opens at this `line` of the list, or at the turning point, or else at the start.
export async function openReplay({ game, line, turningPoint = false, complain = tell }) {
  const replay = await request(gameAddress("replay", game), {}, complain);
  if (!replay) return;
  if (!replay.calls.length) return complain("That game has no moves yet.");
  const { players } = replay.board;
  const live = game === undefined ? { round: link.state.board.round } : {};
  const mine = (shown = { ...replay, game, board: { ...replay.board, ...live } });
  $("replay-title").textContent = `${players.A.name} v ${players.B.name}, ${when(replay.started)}`;
  $("replay-download").href = gameAddress("record", game);
  $("replay-export").href = gameAddress("export", game);
  $("replay-turning").hidden = true;
  goTo(replay.calls.findIndex(({ index, part }) => index === line?.index && part === line.part));
  const complainHere = openDialog("replay");
  // The turning point is known already. The other mistakes take a while to find.
  if (turningPoint && (mine.review = link.state.review)?.turning_point) goToTurningPoint();
  mine.review = (await request(gameAddress("review", game), {}, complainHere))?.review ?? mine.review;
  if (mine !== shown || !mine.review) return;
  $("replay-turning").hidden = !mine.review.turning_point;
  draw();
}

$("replay-back").onclick = () => goTo(shown.at - 1);
$("replay-on").onclick = () => goTo(shown.at + 1);
$("replay-slider").oninput = ({ target }) => goTo(target.valueAsNumber);
$("replay-better").onclick = () => goTo(shown.at, !shown.better);
$("replay-turning").onclick = goToTurningPoint;
$("replay").onkeydown = (press) => {
  if (!KEYS[press.key]) return;
  press.preventDefault();
  goTo(shown.at + KEYS[press.key]);
};
