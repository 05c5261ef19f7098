// The diagrams and the list of what has happened.

import { drawDiagram } from "./diagram.js";
import { $, element, icon, replace, whenChanged } from "./dom.js";
import { correct } from "./editor.js";
import { link } from "./link.js";
import { seatChooser, startChoosingSeats } from "./seats.js";
import { token } from "./tiles.js";

const SIGNS = { illegal: "foul", restored: "tick", takeback: "undo", resync: "edit", win: "win", draw: "draw" };

export function historyLine({ kind, player, text }, board) {
  return [element("span", { class: `mark ${kind}` }, SIGNS[kind] ? icon(SIGNS[kind]) : token(player, board)), element("span", {}, text)];
}

export function showGame() {
  const { board, status, history } = link.state;
  const [step, onEdge] = [status.steps[0], seatChooser()];
  document.body.classList.toggle("rebuilding", status.rebuild);
  $("goal-title").textContent = step ? "Put it back like this" : "Before this move";
  whenChanged("diagram", [board, step, status.player, status.rebuild, Boolean(onEdge)], () => {
    const { marked, line, path, legal } = board;
    const during = status.rebuild || step ? { active: status.player, counts: false } : {};
    drawDiagram($("board"), board, {
      ...(step ? { step } : { marked, line, path }),
      ...during,
      ...(onEdge ? { onEdge } : { onSquare: correct, onName: startChoosingSeats }),
    });
    drawDiagram($("target"), board, { stacks: legal, bare: true });
  });
  whenChanged("history", [history, board.players, board.round], () => {
    replace($("history"), history.map((line) => element("li", { "data-kind": line.kind }, historyLine(line, board))).reverse());
  });
  $("no-history").hidden = history.length > 0;
  $("download").hidden = !history.length;
}
