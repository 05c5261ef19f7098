// Steps through the game that the page holds. Its text is only ever set as text.

/** @typedef {Pick<Exported.ReplayRow, "event" | "message" | "position" | "squares" | "steps">} Scene */
/** @typedef {Scene & Partial<Exported.ReplayRow>} Call */

/**
 * @template {keyof Html.Export} Id
 * @param {Id} id
 */
const $ = (id) => /** @type {Html.Export[Id]} */ (document.getElementById(id));

/** @type {Exported.ExportedGame} */
const game = JSON.parse($("game").text);
const { players, review } = game;
/** @type {Call} */
const start = {
  event: "start",
  message: "The empty mat.",
  place: "The start",
  position: ".,.,./.,.,./.,.,.",
  squares: [],
  steps: [],
};
const calls = [start, ...game.calls];

const PLAYERS = /** @type {const} */ (["A", "B"]);
const CELL = 110;
const TILE = { width: 46, height: 14 };
/** @type {Record<string, number[]>} */
const UNSEEN_COLOURS = { A: [250, 250, 250], B: [60, 60, 60], "?": [160, 160, 160] };
/** @type {Record<string, number[]>} */
const SEAT_LABELS = { near: [165, 346, 0], far: [165, -16, 0], left: [-16, 165, -90], right: [346, 165, 90] }; // x, y, turn
/** @type {Partial<Record<string, string>>} */
const MOMENTS = { start: "at the start", illegal: "at the foul", win: "at the end", draw: "at the end" };
const LONGEST_SEAT_NAME = 20;
/** @type {Exported.Rules & Record<string, string>} */
const USUAL_RULES = { backtrack: "yes", height: "resting", line: "straight", both_lines: "mover" };

let current = 0;
let showingBetter = false;

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {...(Node | string)} children
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 */
function draw(tag, attributes, text = "") {
  const made = document.createElementNS($("diagram").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  made.textContent = text;
  $("diagram").append(made);
}

/**
 * `game.squares` is in the camera's order, so the diagram lies the same way as the picture.
 * @param {string} square
 */
function centre(square) {
  const n = game.squares.indexOf(square);
  return [CELL * ((n % 3) + 0.5), CELL * (2.5 - Math.floor(n / 3))];
}

/**
 * @param {string} position
 * @param {string} square
 */
function stackAt(position, square) {
  const stack = position.split("/")[3 - Number(square[1])].split(",")["abc".indexOf(square[0])];
  return stack === "." ? "" : stack;
}

/** @param {string} letter */
const ownerOf = (letter) => (letter === "A" || letter === "B" ? players[letter] : null);

/**
 * Every tile is lettered, so that colour is never needed.
 * @param {string} letter
 */
function initial(letter) {
  const [a, b] = PLAYERS.map((player) => [...players[player].name][0].toUpperCase());
  return a === b ? letter : ({ A: a, B: b }[letter] ?? "?");
}

/**
 * @param {string} square
 * @param {string} stack
 */
function drawStack(square, stack) {
  const [x, y] = centre(square);
  if (!stack) return draw("path", { class: "cross", d: `M${x - 8} ${y - 8}l16 16m0 -16l-16 16` });
  const height = Math.min(TILE.height, (CELL - 20) / stack.length);
  const foot = y + (height * stack.length) / 2;
  [...stack].forEach((letter, n) => {
    const rgb = ownerOf(letter)?.rgb ?? UNSEEN_COLOURS[letter] ?? UNSEEN_COLOURS["?"];
    const top = foot - height * (n + 1);
    const light = 0.3 * rgb[0] + 0.6 * rgb[1] + 0.1 * rgb[2] > 130;
    draw("rect", {
      class: "tile",
      x: x - TILE.width / 2,
      y: top,
      width: TILE.width,
      height,
      rx: 4,
      fill: `rgb(${rgb})`,
    });
    draw("text", { x, y: top + height / 2, fill: light ? "#000" : "#fff" }, initial(letter));
  });
  if (stack.length > 1) draw("text", { class: "height", x: x - 39, y: y + 41 }, `×${stack.length}`);
}

/**
 * An arrow keeps to one side of its way, so that a step back doesn't hide it, and repeats lie further out.
 * @param {Exported.RepairStep} step
 * @param {string} number
 * @param {number} repeats
 */
function drawStep(step, number, repeats) {
  const square = centre(step.from === "hand" ? step.to : step.from);
  const hand = [square[0] + 62, square[1] - 62];
  const [from, to] = [step.from, step.to].map((end) => (end === "hand" ? hand : centre(end)));
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
  const [dx, dy] = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
  const aside = [step.from, step.to].includes("hand") ? 0 : 10 + 18 * repeats;
  /** @type {(along: number, across?: number) => number[]} */
  const at = (along, across = 0) => [
    from[0] + dx * along - dy * (aside + across),
    from[1] + dy * along + dx * (aside + across),
  ];
  const [tail, tip] = [step.from === "hand" ? 22 : 34, length - (step.to === "hand" ? 20 : 30)];
  draw("path", { class: "arrow", d: `M${at(tail)}L${at(tip)}M${at(tip - 9, 6)}L${at(tip)}L${at(tip - 9, -6)}` });
  if (!number) return;
  const [x, y] = at(tail + 2);
  draw("circle", { class: "badge", cx: x, cy: y, r: 8 });
  draw("text", { x, y }, number);
}

function drawMat() {
  for (const square of game.squares) {
    const [x, y] = centre(square);
    draw("rect", { class: "mat", x: x - CELL / 2, y: y - CELL / 2, width: CELL, height: CELL });
    draw("text", { class: "square", x: x - 39, y: y - 41 }, square);
  }
  for (const player of PLAYERS) {
    const edge = game.seats[player];
    const [x, y, turn] = SEAT_LABELS[edge];
    const letters = [...players[player].name];
    const name = letters.slice(0, LONGEST_SEAT_NAME).join("") + (letters.length > LONGEST_SEAT_NAME ? "…" : "");
    const label = `${name} ${game.seated ? "sits" : "may sit"} here`;
    draw("text", { class: "seat", "data-edge": edge, transform: `translate(${x} ${y}) rotate(${turn})` }, label);
  }
}

/** @param {Scene} scene */
function drawDiagram({ position, squares, steps, event }) {
  $("diagram").replaceChildren();
  $("diagram").setAttribute("class", event);
  $("diagram").dataset.position = position;
  drawMat();
  for (const square of new Set(squares)) {
    const [x, y] = centre(square);
    draw("rect", { class: "marked", x: x - 51, y: y - 51, width: 102, height: 102, rx: 10 });
  }
  const told = game.squares.map((square) => {
    const stack = stackAt(position, square);
    drawStack(square, stack);
    return stack && `${square}: ${[...stack].map((letter) => ownerOf(letter)?.name ?? "unseen").join(", ")}`;
  });
  steps.forEach((step, n) => {
    const repeats = steps.slice(0, n).filter(({ from, to }) => from === step.from && to === step.to).length;
    drawStep(step, steps.length > 1 ? `${n + 1}` : "", repeats);
  });
  const stacks = `Stacks, from the bottom up. ${told.filter(Boolean).join("; ") || "None"}.`;
  const seats = PLAYERS.map((player) => `${players[player].name} is at the ${game.seats[player]} edge.`);
  $("diagram").setAttribute("aria-label", [stacks, ...seats].join(" "));
}

/** @param {Call} call */
function findingFor(call) {
  const finding = [review?.turning_point, ...(review?.moves ?? [])].find((each) => each && each.ply === call.ply);
  return finding?.better ? finding : null;
}

/**
 * The picture and the diagram always show one position, and say which.
 * @param {Call} call
 * @param {boolean} before whether it is the position that the move was made in
 */
function showPicture(call, before) {
  const data = game.pictures[(before ? call.picture_before : call.picture) ?? ""];
  const moment = call.ply
    ? `${before ? "before" : "after"} move ${call.ply}`
    : (MOMENTS[call.event] ?? "at this point");
  $("picture").hidden = !data;
  if (data) $("picture").src = `data:image/jpeg;base64,${data}`;
  $("caption").textContent = data ? `The picture ${moment}` : `There is no picture of the mat ${moment}.`;
  $("diagram-caption").textContent = `The position ${moment}`;
}

/** @param {number} index */
function show(index, better = false) {
  current = Math.max(0, Math.min(calls.length - 1, index));
  showingBetter = better;
  const call = calls[current];
  const finding = findingFor(call);
  const shown =
    better && finding
      ? { event: "better", message: finding.message, position: finding.before, squares: [], steps: finding.steps }
      : call;
  drawDiagram(shown);
  showPicture(call, better);
  $("message").textContent = `${shown.event === "illegal" ? "Foul: " : ""}${shown.message}`;
  $("message").className = shown.event;
  $("steps").replaceChildren(...(shown.event === "move" ? [] : shown.steps).map((step) => element("li", step.message)));
  $("mistake").textContent = better ? "" : (finding?.message ?? "");
  $("better").hidden = !finding;
  $("arrows").hidden = !better;
  $("better").textContent = better ? "Show what was played" : "Show the better move";
  $("place").textContent = call.place ?? "";
  $("first").ariaDisabled = $("back").ariaDisabled = `${current === 0}`;
  $("last").ariaDisabled = $("next").ariaDisabled = `${current === calls.length - 1}`;
  const list = $("calls");
  for (const [n, button] of list.querySelectorAll("button").entries()) button.ariaCurrent = `${n === current}`;
  list.scrollTop = list.querySelectorAll("li")[current].offsetTop - list.clientHeight / 2;
}

/**
 * @param {Call} call
 * @param {number} index
 */
function listCall(call, index) {
  const text = element("span", `${call.event === "illegal" ? "Foul: " : ""}${call.message}`);
  if (call.move) {
    const note = element("small", call.ply ? call.move : `${call.move}, taken back or corrected`);
    if (call.mark) note.append(element("strong", call.mark));
    text.append(note);
  }
  const button = element("button", element("span", `${call.ply ?? ""}`), text);
  button.className = call.mark ? `${call.event} mistake` : call.event;
  button.onclick = () => show(index);
  return element("li", button);
}

function introduce() {
  /** @param {Exported.Identity} player */
  const named = ({ name, colour, rgb }) => (rgb && name !== colour ? `${name} (${colour})` : name);
  document.title = $("title").textContent = `${named(players.A)} v ${named(players.B)}`;
  const date = new Date(game.started).toLocaleString([], { dateStyle: "long", timeStyle: "short" });
  const unusual = Object.entries(game.rules).filter(([rule, value]) => USUAL_RULES[rule] !== value);
  const rules = unusual.map(([rule, value]) => `${rule.replace("_", " ")}: ${value}`).join(", ");
  const parts = [
    `Walkabout, ${game.live ? "played" : "reviewed"} ${date}.`,
    game.result ?? "The game wasn't finished.",
    rules && `House rules: ${rules}.`,
  ];
  $("about").textContent = parts.join(" ");
  const ends = centre("a1")[1] === centre("c1")[1] ? "top to bottom" : "left to right";
  const key = PLAYERS.map((letter) => `${initial(letter)}: ${players[letter].name}.`).join(" ");
  $("key").textContent = `${key} Lines run ${ends}.`;
  $("camera").hidden = !Object.keys(game.pictures).length;
  $("calls").append(...calls.map(listCall));
  $("review").hidden = !review;
  $("turning-point").textContent = review?.message ?? "";
  $("show-turning-point").hidden = !review?.turning_point;
  for (const [rule, value] of Object.entries(game.rules)) {
    for (const other of $("rules").querySelectorAll(`[data-${rule}]:not([data-${rule}="${value}"])`)) other.remove();
  }
}

const moves = [
  { button: $("first"), key: "Home", target: () => 0 },
  { button: $("back"), key: "ArrowLeft", target: () => current - 1 },
  { button: $("next"), key: "ArrowRight", target: () => current + 1 },
  { button: $("last"), key: "End", target: () => calls.length },
];
for (const { button, target } of moves) button.onclick = () => show(target());
$("better").onclick = () => show(current, !showingBetter);
$("show-turning-point").onclick = () => {
  const index = calls.findIndex(({ ply }) => ply === review?.turning_point?.ply);
  show(index, true);
};
document.onkeydown = (event) => {
  const move = moves.find(({ key }) => key === event.key);
  if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(move.target());
};

introduce();
show(1);
