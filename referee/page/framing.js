// Fits a picture into a panel: whole, or enlarged to the mat.

import { byAxis } from "./geometry.js";

/** @import { Point } from "./geometry.js" */

/** @typedef {[left: number, top: number, right: number, bottom: number]} Region */

/**
 * @typedef {object} Framing
 * @property {Point} room the panel's size
 * @property {Point} size the picture's, as it is shown
 * @property {(shares: Point) => Point} toPanel
 * @property {(pixels: Point) => Point} toShares
 */

const MARGINS = { sides: 1.05, above: 1.05, below: 0.85 }; // in grid spacings, for stacks and names
const LARGEST_ZOOM = 4;
const DRIFT = 0.25; // of a spacing: less than this is a tremble, and the framing holds still

/**
 * The part of the picture that holds the mat, in its pixels.
 * @param {Server.Geometry} picture
 * @param {Point[]} marks
 * @returns {Region}
 */
function matRegion({ size: [width, height], spacing }, marks) {
  const xs = marks.map(([x]) => x * width);
  const ys = marks.map(([, y]) => y * height);
  const unit = spacing * width;
  return [
    Math.min(...xs) - MARGINS.sides * unit,
    Math.min(...ys) - MARGINS.above * unit,
    Math.max(...xs) + MARGINS.sides * unit,
    Math.max(...ys) + MARGINS.below * unit,
  ];
}

/** @type {WeakMap<HTMLElement, Region>} */
const regions = new WeakMap();

/**
 * @param {HTMLElement} panel
 * @param {Server.Geometry} picture
 * @param {Point[]} marks
 */
function steadyRegion(panel, picture, marks) {
  const fresh = matRegion(picture, marks);
  const held = regions.get(panel);
  const tremble = DRIFT * picture.spacing * picture.size[0];
  if (held && fresh.every((side, n) => Math.abs(side - held[n]) <= tremble)) return held;
  regions.set(panel, fresh);
  return fresh;
}

/**
 * Places `media` in `panel`.
 * @param {HTMLElement} panel
 * @param {HTMLElement} media
 * @param {Server.Geometry} picture
 * @param {boolean} closeUp
 * @returns {Framing}
 */
export function frame(panel, media, picture, closeUp) {
  /** @type {Point} */
  const room = [panel.clientWidth, panel.clientHeight];
  const [left, top, right, bottom] =
    closeUp && picture.marks ? steadyRegion(panel, picture, picture.marks) : [0, 0, ...picture.size];
  const whole = Math.min(room[0] / picture.size[0], room[1] / picture.size[1]);
  const covering = closeUp && picture.marks ? Math.max(room[0] / picture.size[0], room[1] / picture.size[1]) : whole;
  const fitting = Math.min(room[0] / (right - left), room[1] / (bottom - top));
  const scale = Math.max(Math.min(fitting, LARGEST_ZOOM * whole), Math.min(covering, 1.2 * fitting), whole);
  const size = byAxis((axis) => picture.size[axis] * scale);
  const middle = [(left + right) / 2, (top + bottom) / 2];
  const corner = byAxis((axis) => {
    const spare = room[axis] - size[axis];
    return spare >= 0 ? spare / 2 : Math.min(0, Math.max(spare, room[axis] / 2 - middle[axis] * scale));
  });
  Object.assign(media.style, {
    left: `${corner[0]}px`,
    top: `${corner[1]}px`,
    width: `${size[0]}px`,
    height: `${size[1]}px`,
  });
  return {
    room,
    size,
    toPanel: (shares) => byAxis((axis) => corner[axis] + shares[axis] * size[axis]),
    toShares: (pixels) => byAxis((axis) => Math.min(0.999, Math.max(0, (pixels[axis] - corner[axis]) / size[axis]))),
  };
}
