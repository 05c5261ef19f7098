// Tiles, drawn from the side. A's are plain with a dot; B's are notched with a ring, so colour is never the only sign.

import { shape } from "./dom.js";

/** @typedef {{ players: Partial<Record<string, Pick<Server.Sitter, "rgb">>>, round: boolean }} TileSet */

export const PLAYERS = /** @type {const} */ (["A", "B"]);
export const TILE = { radius: 32, squash: 12, thickness: 12 };
const NOTCHES = [
  [-18, 0, 18],
  [-10, 10],
]; // staggered, so that a stack can be counted
/** @type {Record<string, number[]>} */
const UNSEEN_YET = { A: [236, 230, 218], B: [92, 96, 104], "?": [160, 160, 160] };

/** @param {number[]} rgb */
const css = (rgb) => `rgb(${rgb.map(Math.round)})`;

/**
 * A camera's colours are duller than the eye's, so they are brightened, but black stays black.
 * @param {string} letter
 * @param {TileSet["players"]} players
 */
function paints(letter, players) {
  const seen = players[letter]?.rgb ?? UNSEEN_YET[letter];
  const [most, least] = [Math.max(...seen), Math.min(...seen)];
  const gain = most > 80 && most - least > 0.3 * most ? Math.max(1, 200 / most) : 1;
  const top = seen.map((part) => part * gain);
  const lightness = 0.3 * top[0] + 0.59 * top[1] + 0.11 * top[2];
  return {
    top: css(top),
    side: css(top.map((part) => part * 0.86)),
    mark: lightness > 150 ? "#26221c" : "#fff",
    dark: Math.max(...top) < 90,
  };
}

/**
 * `y` is the middle of the tile's underside.
 * @param {string} letter
 * @param {number} x
 * @param {number} y
 * @param {TileSet} set
 */
export function tile(letter, x, y, { players, round }, level = 0) {
  const { radius: r, squash: s, thickness: t } = TILE;
  const { top, side, mark, dark } = paints(letter, players);
  const edge = round
    ? `M${-r},${-t}v${t}a${r},${s} 0 0 0 ${2 * r},0v${-t}z`
    : `M${-r},${-t}v${t + s}h${2 * r}v${-t - s}z`;
  const notches = NOTCHES[level % 2].map(
    (at) => `M${at},${(round ? s * Math.sqrt(1 - (at / r) ** 2) : s) - 1}v${2 - t}`,
  );
  return shape(
    "g",
    { class: dark ? "tile dark" : "tile", "data-tile": letter, transform: `translate(${x} ${y})` },
    shape("path", { class: "face", d: edge, fill: side }),
    letter === "B" && shape("path", { d: notches.join(""), stroke: mark, "stroke-width": 5 }),
    round
      ? shape("ellipse", { class: "face", cy: -t, rx: r, ry: s, fill: top })
      : shape("rect", { class: "face", x: -r, y: -t - s, width: 2 * r, height: 2 * s, rx: 2, fill: top }),
    letter === "A" && shape("ellipse", { cy: -t, rx: 6, ry: 2.6, fill: mark }),
    letter === "B" && shape("ellipse", { cy: -t, rx: 18, ry: 6.2, fill: "none", stroke: mark, "stroke-width": 2.4 }),
  );
}

/**
 * @param {string} tiles
 * @param {number} x
 * @param {number} y
 * @param {TileSet} set
 */
export const stack = (tiles, x, y, set) =>
  [...tiles].map((letter, n) => tile(letter, x, y - n * TILE.thickness, set, n));

/**
 * One tile by itself, to stand beside a name.
 * @param {Server.Player} letter
 * @param {TileSet} set
 */
export const token = (letter, set) =>
  shape("svg", { class: "token", viewBox: "-35 -30 70 48", "aria-hidden": "true" }, tile(letter, 0, 0, set));
