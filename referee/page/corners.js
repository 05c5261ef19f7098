// Marking the mat's four corner X's by hand, on a picture that is held still.

import { $, openDialog, replace, shape } from "./dom.js";
import { frame } from "./framing.js";
import { link, order } from "./link.js";
import { fetchPicture, setPicture } from "./picture.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP_PX = { fine: 2, coarse: 20 };
const GRIP_PX = 24;
const CORNER_SQUARES = [0, 2, 8, 6];

const panel = $("corners-view");
let corners = []; // as shares of the picture
let held = null; // the corner that the pointer or the arrow keys move
let picture, framed, complain;

function draw() {
  framed = frame(panel, $("corners-picture"), picture, false);
  const points = corners.map(framed.toPanel);
  replace(
    $("corners-marks"),
    shape("polygon", { points: points.join(" ") }),
    points.map(([x, y], n) =>
      shape(
        "g",
        { class: n === held ? "corner held" : "corner", transform: `translate(${x} ${y})` },
        shape("circle", { r: 15 }),
        shape("text", { x: 22, y: -20 }, n + 1),
      ),
    ),
  );
  $("corners-use").disabled = corners.length < 4;
}

function move(point) {
  corners[held] = framed.toShares(point);
  complain("");
  draw();
}

function pointed({ clientX, clientY }) {
  const box = panel.getBoundingClientRect();
  return [clientX - box.left, clientY - box.top];
}

// A press takes hold of the corner under it, or else adds one. Once there are four, it moves the nearest.
panel.onpointerdown = (press) => {
  const [x, y] = pointed(press);
  const distances = corners.map(framed.toPanel).map(([a, b]) => Math.hypot(a - x, b - y));
  const nearest = Math.min(...distances);
  held = nearest < GRIP_PX || corners.length === 4 ? distances.indexOf(nearest) : corners.length;
  panel.setPointerCapture(press.pointerId);
  move([x, y]);
};
panel.onpointermove = (drag) => panel.hasPointerCapture(drag.pointerId) && move(pointed(drag));
panel.onkeydown = (press) => {
  if (press.key !== "Enter" && !ARROWS[press.key]) return;
  press.preventDefault();
  const at = framed.toPanel(corners[held] ?? [0.5, 0.5]);
  if (press.key === "Enter" || held === null) {
    held = corners.length < 4 ? corners.length : ((held ?? -1) + 1) % 4;
    move(corners[held] ? framed.toPanel(corners[held]) : at);
  } else move(at.map((pixel, n) => pixel + ARROWS[press.key][n] * STEP_PX[press.shiftKey ? "coarse" : "fine"]));
};

$("corners-clear").onclick = () => {
  [corners, held] = [[], null];
  complain("");
  draw();
};
$("corners-use").onclick = async () => (await order("corners", { corners }, complain)) && $("corners").close();
new ResizeObserver(() => $("corners").open && draw()).observe(panel);

export async function markCorners() {
  ({ picture } = link.state);
  const blob = await fetchPicture("live");
  if (!blob || !picture) return;
  await setPicture($("corners-picture"), blob);
  [corners, held] = [picture.marks ? CORNER_SQUARES.map((n) => picture.marks[n]) : [], null];
  complain = openDialog("corners");
  draw();
}
