// The diagram of the stacks. B's tiles are hatched, and every tile is lettered, so that colour is never needed.

import { element } from "./link.js";

const FAR_ROW_FIRST = [6, 7, 8, 3, 4, 5, 0, 1, 2];

export function tile(letter, { players, round }) {
  const initials = ["A", "B"].map((player) => [...players[player].name][0].toUpperCase());
  const initial = initials[0] === initials[1] || letter === "?" ? letter : initials["AB".indexOf(letter)];
  const made = element("span", `tile ${letter}`, initial);
  const rgb = players[letter]?.rgb;
  if (rgb) {
    made.style.setProperty("--colour", `rgb(${rgb})`);
    made.style.setProperty("--on-colour", 0.3 * rgb[0] + 0.6 * rgb[1] + 0.1 * rgb[2] > 130 ? "#000" : "#fff");
  }
  made.style.setProperty("--corner", round ? "1rem" : "2px");
  return made;
}

// Returns the buttons, in the order of `stacks`.
export function drawBoard(parent, state, stacks, choose) {
  const focused = [...parent.children].indexOf(document.activeElement);
  const buttons = stacks.map((stack, n) => {
    const button = element("button", "square", ...[...stack].map((letter) => tile(letter, state)));
    const names = [...stack].map((letter) => state.players[letter]?.name ?? "unseen").join(", ");
    if (stack) button.append(element("b", "", stack.length));
    button.dataset.square = state.squares[n].name;
    button.dataset.stack = stack;
    button.ariaLabel = `${state.squares[n].place}: ${stack ? `from the bottom, ${names}` : "empty"}`;
    button.onclick = () => choose(n);
    return button;
  });
  parent.replaceChildren(...FAR_ROW_FIRST.map((n) => buttons[n]));
  parent.children[focused]?.focus();
  return buttons;
}
