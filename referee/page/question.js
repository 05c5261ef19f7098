// The referee's question: a button for each position that may be on the mat.

import { drawDiagram } from "./diagram.js";
import { $, button, element, once, replace, shape, whenChanged } from "./dom.js";
import { link, momentOf, order } from "./link.js";

function choiceButton(stacks, number, board) {
  const diagram = shape("svg", { class: "diagram" });
  drawDiagram(diagram, board, { stacks, marked: board.marked, bare: true });
  const answer = once(() => order("answer", { ...momentOf(link.state), position: stacks }));
  return button([element("b", {}, number), diagram], answer, { "aria-keyshortcuts": number, "data-key": number });
}

export function showQuestion() {
  const { status, board } = link.state;
  document.body.classList.toggle("asking", status.choices.length > 0);
  whenChanged("question", [status.choices, board], () =>
    replace(
      $("choices"),
      status.choices.map((stacks, n) => choiceButton(stacks, n + 1, board)),
    ),
  );
}
