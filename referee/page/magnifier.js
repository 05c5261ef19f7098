// An enlarged view of the point under a finger, held where the finger doesn't hide it.

/** @import { Framing } from "./framing.js" */
/** @import { Point } from "./geometry.js" */

const SIZE_PX = 132;
const ZOOM = 4;
const CLEAR_PX = 40; // between the point and the glass

/**
 * Above the point if there is room, and otherwise beside it.
 * @param {Point} point
 * @param {Point} room
 * @returns {Point}
 */
function corner([x, y], [width]) {
  const above = y - CLEAR_PX - SIZE_PX;
  if (above >= 0) return [Math.min(Math.max(0, x - SIZE_PX / 2), width - SIZE_PX), above];
  return [x < width / 2 ? x + CLEAR_PX : x - CLEAR_PX - SIZE_PX, 0];
}

/**
 * @param {HTMLCanvasElement} glass
 * @param {HTMLImageElement} image
 * @param {Framing} framing
 * @param {Point} shares the point, in the picture
 */
export function magnify(glass, image, { room, size, toPanel }, shares) {
  const [left, top] = corner(toPanel(shares), room);
  Object.assign(glass.style, { left: `${left}px`, top: `${top}px`, width: `${SIZE_PX}px`, height: `${SIZE_PX}px` });
  glass.width = glass.height = SIZE_PX * devicePixelRatio;
  const pen = glass.getContext("2d");
  if (!pen) return;
  const [width, height] = size.map((side) => side * ZOOM);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate(SIZE_PX / 2, SIZE_PX / 2);
  pen.drawImage(image, -shares[0] * width, -shares[1] * height, width, height);
  const sights = new Path2D("M-30,0h22M8,0h22M0,-30v22M0,8v22");
  Object.assign(pen, { strokeStyle: "#000", lineWidth: 4 }).stroke(sights);
  Object.assign(pen, { strokeStyle: "#ffb81f", lineWidth: 2 }).stroke(sights);
}
