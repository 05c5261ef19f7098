// How to play: every rule with its picture, under the house rules in force. Choosing one acts it out, and says it.

import { drawDiagram, edgePoint, spot } from "./diagram.js";
import { $, button, element, label, openDialog, replace, shape, sleep } from "./dom.js";
import { download, latestState } from "./link.js";
import { hush } from "./speech.js";
import { stack } from "./tiles.js";
import { recite } from "./voice.js";

/** @import { Board } from "./diagram.js" */
/** @import { Point } from "./geometry.js" */

/** @typedef {{ carried: string, from: Point, to: Point }} Hop */
/** @typedef {{ lesson: Server.Lesson, picture: SVGElement, card: HTMLElement }} Card */

const GLIDE_MS = 800;
const REST_MS = 550;
const PLACES = ["near", "middle", "far"].flatMap((row) =>
  ["left", "middle", "right"].map((column) => (row === column ? "the centre" : `${row} ${column}`)),
);
/** @type {Board} */
const BOARD = {
  players: {
    A: { name: "You", colour: "Red", rgb: [205, 62, 46], inHand: 5, edge: 0 },
    B: { name: "Opponent", colour: "Blue", rgb: [48, 104, 190], inHand: 5, edge: 2 },
  },
  stacks: Array(9).fill(""),
  places: PLACES,
  toMove: "A",
  turns: 0,
  seated: true,
  round: true,
};

/** @type {Card[]} */
let cards = [];
/** @type {Card | null} */
let current = null;
let showing = 0; // goes up to stop the animation that is running

/**
 * Each hop of a move, which it makes on `stacks` as it goes.
 * @param {string[]} stacks
 * @param {Server.PageStep[]} steps
 * @returns {Generator<Hop>}
 */
function* hops(stacks, steps) {
  const origin = steps[0].from;
  let from = origin === null ? edgePoint(0) : spot(origin, 0, BOARD);
  if (origin !== null) stacks[origin] = "";
  for (const { to, tiles } of steps) {
    if (to === null) return;
    yield { carried: tiles, from, to: spot(to, stacks[to].length, BOARD) };
    stacks[to] += tiles[0];
    from = spot(to, stacks[to].length, BOARD);
  }
}

/**
 * @param {SVGElement} picture
 * @param {Hop} hop
 */
async function glide(picture, { carried, from, to }) {
  const tiles = shape("g", {}, stack(carried, 0, 0, BOARD));
  /** @param {Point} point */
  const at = ([x, y]) => ({ transform: `translate(${x}px, ${y}px)` });
  /** @type {Point} */
  const over = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2 - 30];
  const easing = matchMedia("(prefers-reduced-motion: reduce)").matches ? "step-end" : "ease-in-out";
  picture.append(tiles);
  tiles.animate([from, over, to].map(at), { duration: GLIDE_MS, easing, fill: "forwards" });
  await sleep(GLIDE_MS + REST_MS);
}

/** @param {Card} card */
function drawStill({ lesson, picture }) {
  const { topic, stacks, steps, lines, barred } = lesson;
  drawDiagram(picture, BOARD, { stacks, moves: steps, lines, barred, named: topic === "squares", counts: false });
}

/** @param {Card | null} chosen */
async function actOut(chosen) {
  const mine = ++showing;
  if (current) drawStill(current);
  current = chosen;
  for (const each of cards) each.card.ariaCurrent = `${each === chosen}`;
  chosen?.card.scrollIntoView({ block: "nearest" });
  if (!chosen?.lesson.steps.length) return;
  const { lesson, picture } = chosen;
  const stacks = [...lesson.stacks];
  for (const hop of hops(stacks, lesson.steps)) {
    drawDiagram(picture, BOARD, { stacks, counts: false });
    await glide(picture, hop);
    if (mine !== showing) return;
  }
  drawDiagram(picture, BOARD, { stacks, lines: lesson.lines, counts: false });
}

/** @param {boolean} reading */
function showReading(reading) {
  $("read-rules").ariaPressed = `${reading}`;
  label($("read-rules"), reading ? "mute" : "sound", reading ? "Stop reading" : "Read aloud");
}

function stopReading() {
  if (current || $("read-rules").ariaPressed === "true") hush();
  showReading(false);
}

/** @param {Card} card */
function choose(card) {
  showReading(false);
  actOut(card);
  recite([{ text: card.lesson.text }], false);
}

function readAll() {
  if ($("read-rules").ariaPressed === "true") return stopReading();
  showReading(true);
  const lines = cards.map((card) => ({
    text: card.lesson.text,
    onStart: () => actOut(card),
    onEnd: () => card === cards.at(-1) && showReading(false),
  }));
  recite(lines, true);
}

/** @param {Server.Lesson} lesson */
function cardFor(lesson) {
  const picture = shape("svg", { class: "diagram", "aria-hidden": "true" });
  const words = element("span", {}, element("b", {}, lesson.title), lesson.text);
  /** @type {Card} */
  const made = { lesson, picture, card: button([picture, words], () => choose(made), { "data-topic": lesson.topic }) };
  drawStill(made);
  return made;
}

export function openRules() {
  current = null;
  cards = latestState().rulebook.map(cardFor);
  replace(
    $("rules"),
    cards.map(({ card }) => card),
  );
  const complain = openDialog("lesson");
  $("mat-form").onsubmit = (submit) => {
    submit.preventDefault();
    download(`mat?${new URLSearchParams({ tile_mm: $("mat-form").elements.tile_mm.value })}`, complain);
  };
}

$("read-rules").onclick = readAll;
$("lesson").onclose = () => {
  stopReading();
  actOut(null);
};
