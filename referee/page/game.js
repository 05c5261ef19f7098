// The diagrams, the score, and the list of what has happened.

import { drawDiagram } from "./diagram.js";
import { $, button, element, replace, whenChanged } from "./dom.js";
import { correct } from "./editor.js";
import { historyLine } from "./history.js";
import { gameAddress, request } from "./link.js";
import { openReplay } from "./replay.js";
import { askedAbout, seatChooser, startChoosingSeats } from "./seats.js";

/** @type {{ marks: Server.ReviewPage["marks"] }} */
let mistakes = { marks: {} };

/**
 * Marks the list's mistakes once the game is over. They take longer to find than the turning point.
 * @param {boolean} isOver
 */
async function markMistakes(isOver) {
  const mine = { marks: {} };
  mistakes = mine;
  /** @type {Server.ReviewPage | null} */
  const found = isOver ? await request(gameAddress("review", {}), {}, () => {}) : null;
  if (!found) return;
  mine.marks = found.marks;
  dispatchEvent(new Event("redraw"));
}

/**
 * What the second diagram shows, if anything.
 * @param {Server.PageState} state
 */
function comparison({ status, board, review }) {
  if (status.rebuild)
    return { title: status.steps.length ? "Put it back like this" : "Before this move", stacks: board.legal };
  const point = !status.steps.length && ["won", "drawn", "clearing"].includes(status.kind) && review?.turning_point;
  return point && !seatChooser()
    ? { title: `Before move ${point.ply}: the better move`, stacks: point.before, moves: point.steps }
    : null;
}

/** @param {Server.PageState} state */
export function showGame(state) {
  const { board, status, history, score } = state;
  const step = status.steps.at(0);
  const pointed = step?.number ? { moves: status.steps } : { step };
  const onEdge = seatChooser();
  const beside = comparison(state);
  document.body.classList.toggle("comparing", Boolean(beside));
  whenChanged("diagram", [board, status.steps, status.player, beside, Boolean(onEdge)], () => {
    const { marked, line, path } = board;
    drawDiagram($("board"), board, {
      ...(step ? pointed : { marked, line, path: line.length ? [] : path }),
      ...(beside || step ? { active: status.player, counts: false } : {}),
      ...(onEdge ? { onEdge, sitter: askedAbout() } : { onSquare: correct, onName: startChoosingSeats }),
    });
    $("goal-title").textContent = beside?.title ?? "";
    if (beside) drawDiagram($("target"), board, { ...beside, bare: true });
  });
  const isOver = Boolean(state.review) && history.length > 0;
  whenChanged("mistakes", isOver && [state.screen, state.gamesPlayed, state.moment], () => markMistakes(isOver));
  const { marks } = mistakes;
  whenChanged("history", [history, marks, board.players, board.round], () => {
    /** @param {Server.Row} line */
    const entry = (line) =>
      button(historyLine(line, board, marks), () => openReplay({ line }), { "data-key": `${line.index}.${line.part}` });
    replace($("history"), history.map((line) => element("li", { "data-kind": line.event }, entry(line))).reverse());
  });
  whenChanged("score", score, () => replace($("score"), score?.text));
  $("no-history").hidden = history.length > 0;
  $("open-replay").hidden = !history.length;
}
