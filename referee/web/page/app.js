// The page at the table.

import { drawBoard, tile } from "./board.js";
import { edit } from "./editor.js";
import { $, element, listen, order, sleep, tell, whenChanged } from "./link.js";
import { showSetup } from "./setup.js";
import { showAim, showStatus } from "./status.js";
import { announce, setSound, soundIsOn } from "./voice.js";

const NEXT_EDGE = { near: "right", right: "far", far: "left", left: "near" };
const PICTURE_MS = 70;

let state = null;

function showGame() {
  const { squares, players, marked, line, toMove, round, moves, seat } = state;
  const playing = !["won", "drawn"].includes(state.status);
  whenChanged("board", [squares, players, marked, line, round], () => {
    const buttons = drawBoard($("board"), state, squares.map((square) => square.stack), (n) => edit(state, n));
    squares.forEach(({ name }, n) => {
      buttons[n].classList.toggle("marked", marked.includes(name));
      buttons[n].classList.toggle("line", line.includes(name));
    });
  });
  whenChanged("players", [players, toMove, round, playing], () => {
    const cards = Object.entries(players).map(([letter, { name, inHand }]) => {
      const turn = playing && letter === toMove;
      const facts = [element("strong", "", name), element("div", "quiet", `${inHand} in hand`), turn ? element("b", "", "▸ to move") : ""];
      return element("div", turn ? "player to-move" : "player", tile(letter, state), ...facts);
    });
    $("players").replaceChildren(...cards);
  });
  whenChanged("moves", moves, () => {
    $("moves").replaceChildren(...moves.map(({ words, move }) => element("li", "", `${words} `, element("code", "", move ?? ""))).reverse());
  });
  const sides = ["left", "right"].includes(seat.edge) ? "left and right" : "near and far";
  $("seats").textContent = seat.sure ? `You sit ${sides}.` : `Do you sit ${sides}?`;
  $("seats").hidden = $("turn-seats").hidden = !state.picture?.marks;
  $("undo").disabled = !moves.length;
  $("wrong").disabled = !state.picture?.marks;
  $("pause").textContent = state.status === "paused" ? "Carry on" : "Pause";
}

// The pictures from before and after a foul, enlarged to the mat.
function showEvidence() {
  const foul = state.status === "foul" && state.picture?.marks && state.calls.findLast((call) => call.event === "illegal");
  $("evidence").hidden = !foul;
  if (!foul) return;
  whenChanged("foul", foul.id, () => {
    const { size, spacing, marks } = state.picture;
    const zoom = size[0] / (4.2 * spacing);
    const [x, y] = [marks[4][0], marks[4][1] - (0.25 * spacing) / size[1]];
    const middle = (0.375 * size[0]) / size[1];
    for (const name of ["before", "after"]) {
      $(name).src = `pictures/${name}?${foul.id}`;
      $(name).style.transform = `translate(${100 * (0.5 - zoom * x)}%, ${100 * (middle - zoom * y)}%) scale(${zoom})`;
    }
  });
}

// One picture at a time, so that a slow tab falls behind by frames and never by seconds.
async function keepPictureFresh() {
  for (;;) {
    await sleep(state?.source?.ended ? 10 * PICTURE_MS : PICTURE_MS);
    if (document.hidden || !state?.picture) continue;
    const picture = await fetch("pictures/live").then((response) => response.blob()).catch(() => null);
    if (!picture?.size) continue;
    const old = $("live").src;
    $("live").src = URL.createObjectURL(picture);
    await $("live").decode().catch(() => {});
    URL.revokeObjectURL(old);
  }
}

function toggleSound() {
  removeEventListener("click", toggleSound);
  setSound(!soundIsOn());
  $("sound").ariaPressed = soundIsOn();
  $("sound").textContent = soundIsOn() ? "Sound is on" : "Turn sound on";
}

// The first tap anywhere turns the sound on.
addEventListener("click", toggleSound);
$("sound").onclick = toggleSound;
for (const name of ["allow", "undo", "resume"]) $(name).onclick = () => order(name, { moment: state.moment });
for (const button of document.querySelectorAll("[data-close]")) button.onclick = () => button.closest("dialog").close();
$("pause").onclick = () => order("pause", { paused: state.status !== "paused" });
$("turn-seats").onclick = () => order("seat", { seat: NEXT_EDGE[state.seat.edge] });
$("wrong").onclick = () => {
  order("hold-clip");
  edit(state, 4, { wrongCall: true });
};
$("new-game").onclick = () => $("confirm").showModal();
$("really-new").onclick = () => {
  $("confirm").close();
  order("new-game");
};

listen((next, calls) => {
  showStatus(next);
  if (!next) return;
  state = next;
  whenChanged("notice", state.notice, () => tell(state.notice));
  $("resume-offer").hidden = !state.resumable;
  $("view").hidden = !state.picture;
  if (state.picture) showAim(state);
  showSetup(state);
  showGame();
  showEvidence();
  announce(state, calls);
});
keepPictureFresh();
