// The referee's question: a button for each position that may be on the mat.

import { drawDiagram } from "./diagram.js";
import { $, button, element, once, replace, shape, whenChanged } from "./dom.js";
import { latestState, momentOf, order } from "./link.js";

/**
 * @param {string[]} stacks
 * @param {number} number
 * @param {Server.Board} board
 */
function choiceButton(stacks, number, board) {
  const diagram = shape("svg", { class: "diagram" });
  drawDiagram(diagram, board, { stacks, marked: board.marked, bare: true });
  const answer = once(() => order("answer", { ...momentOf(latestState()), position: stacks }));
  return button([element("b", {}, number), diagram], answer, { "aria-keyshortcuts": number, "data-key": number });
}

/** @param {Server.PageState} state */
export function showQuestion({ status, board }) {
  document.body.classList.toggle("asking", status.choices.length > 0);
  whenChanged("question", [status.choices, board], () =>
    replace(
      $("choices"),
      status.choices.map((stacks, n) => choiceButton(stacks, n + 1, board)),
    ),
  );
}
