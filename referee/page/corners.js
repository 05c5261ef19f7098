// Marking the mat's four corner X's by hand, on a picture that is held still.

import { $, openDialog, replace, shape } from "./dom.js";
import { frame } from "./framing.js";
import { byAxis } from "./geometry.js";
import { fetchPicture, latestState, order } from "./link.js";
import { magnify } from "./magnifier.js";
import { setPicture } from "./picture.js";

/** @import { Complain } from "./dom.js" */
/** @import { Framing } from "./framing.js" */
/** @import { Point } from "./geometry.js" */

/** @type {Partial<Record<string, Point>>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP_PX = { fine: 2, coarse: 20 };
const GRIP_PX = 24;
const CORNER_SQUARES = [0, 2, 8, 6];

const panel = $("corners-view");
/** @type {Point[]} */
let corners = []; // as shares of the picture
/** @type {number | null} */
let held = null; // the corner that the pointer or the arrow keys move
/** @type {Point} */
let grip = [0, 0]; // from the pointer to that corner, so that taking hold doesn't move it
/** @type {Server.Geometry} */
let picture;
/** @type {Framing} */
let framed;
/** @type {Complain} */
let complain;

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

/**
 * Takes hold of a corner, and puts it at a point of the panel.
 * @param {number} corner
 * @param {Point} point
 */
function move(corner, point) {
  held = corner;
  corners[corner] = framed.toShares(point);
  complain("");
  draw();
  magnify($("magnifier"), $("corners-picture"), framed, corners[corner]);
  $("magnifier").hidden = false;
}

/**
 * @param {PointerEvent} event
 * @returns {Point}
 */
function pointed({ clientX, clientY }) {
  const box = panel.getBoundingClientRect();
  return [clientX - box.left, clientY - box.top];
}

// A press takes hold of the corner under it, or else adds one. Once there are four, it moves the nearest.
panel.onpointerdown = (press) => {
  const [x, y] = pointed(press);
  const distances = corners.map(framed.toPanel).map(([a, b]) => Math.hypot(a - x, b - y));
  const nearest = Math.min(...distances);
  const corner = nearest < GRIP_PX || corners.length === 4 ? distances.indexOf(nearest) : corners.length;
  panel.setPointerCapture(press.pointerId);
  const at = nearest < GRIP_PX ? framed.toPanel(corners[corner]) : /** @type {Point} */ ([x, y]);
  grip = [at[0] - x, at[1] - y];
  move(corner, at);
};
panel.onpointermove = (drag) => {
  const point = byAxis((axis) => pointed(drag)[axis] + grip[axis]);
  if (held !== null && panel.hasPointerCapture(drag.pointerId)) move(held, point);
};
panel.onpointerup =
  panel.onpointercancel =
  panel.onblur =
    () => {
      $("magnifier").hidden = true;
    };
panel.onkeydown = (press) => {
  const direction = ARROWS[press.key];
  if (press.key !== "Enter" && !direction) return;
  press.preventDefault();
  const at = framed.toPanel(held === null ? [0.5, 0.5] : corners[held]);
  if (direction && held !== null) {
    const step = STEP_PX[press.shiftKey ? "coarse" : "fine"];
    const stepped = byAxis((axis) => at[axis] + direction[axis] * step);
    move(held, stepped);
  } else {
    const next = corners.length < 4 ? corners.length : ((held ?? -1) + 1) % 4;
    move(next, corners[next] ? framed.toPanel(corners[next]) : at);
  }
};

$("corners-clear").onclick = () => {
  corners = [];
  held = null;
  complain("");
  draw();
};
$("corners-use").onclick = async () => (await order("corners", { corners }, complain)) && $("corners").close();
new ResizeObserver(() => $("corners").open && draw()).observe(panel);

export async function markCorners() {
  const still = latestState().picture;
  const blob = await fetchPicture("pictures/live");
  if (!blob || !still) return;
  await setPicture($("corners-picture"), blob);
  const { marks } = still;
  picture = still;
  corners = marks ? CORNER_SQUARES.map((n) => marks[n]) : [];
  held = null;
  $("magnifier").hidden = true;
  complain = openDialog("corners");
  draw();
}
