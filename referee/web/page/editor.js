// Correcting the stacks or the turn, and reporting a wrong call.

import { drawBoard } from "./board.js";
import { $, order, tell } from "./link.js";

const TALLEST = 7;

export function edit(state, chosen, { wrongCall = false } = {}) {
  const stacks = state.squares.map((square) => (wrongCall ? square.seen : square.stack));
  const draw = () => {
    const buttons = drawBoard($("draft"), state, stacks, (n) => {
      chosen = n;
      draw();
    });
    buttons.forEach((button, n) => (button.ariaPressed = n === chosen));
  };
  const change = (how) => () => {
    stacks[chosen] = how(stacks[chosen]).slice(0, TALLEST);
    draw();
  };

  $("editor-title").textContent = wrongCall ? "What is really on the mat?" : "Correct the game";
  $("apply").textContent = wrongCall ? "Save the clip" : "Correct it";
  ["A", "B"].forEach((player, n) => {
    $(`add-${player}`).textContent = `Add ${state.players[player].name}`;
    $(`add-${player}`).onclick = change((stack) => stack + player);
    $("to-move").options[n].textContent = state.players[player].name;
  });
  $("take-off").onclick = change((stack) => stack.slice(0, -1));
  $("to-move").value = state.toMove ?? "A";
  $("to-move").parentElement.hidden = wrongCall;
  $("apply").onclick = async () => {
    const stackOn = (name) => stacks[state.squares.findIndex((square) => square.name === name)] || ".";
    const position = [3, 2, 1].map((rank) => [..."abc"].map((file) => stackOn(file + rank)).join(",")).join("/");
    $("editor").close();
    const answer = await order(wrongCall ? "wrong-call" : "correct", { position, player: $("to-move").value, moment: state.moment });
    if (answer?.folder) tell(`The clip is saved on this computer, in ${answer.folder}. To put the game right too, tap a stack.`);
  };
  draw();
  $("editor").showModal();
}
