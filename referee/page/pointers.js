// How one step is pointed out, the same on the picture and on the diagram.

import { shape } from "./dom.js";

// An arrow bends upwards, as a hand would, or else towards `inwards`.
function controlPoint([x0, y0], [x1, y1], { width, inwards }) {
  const length = Math.hypot(x1 - x0, y1 - y0) || 1;
  let [nx, ny] = [(y0 - y1) / length, (x1 - x0) / length];
  if (Math.abs(ny) > 0.4 ? ny > 0 : nx * (inwards - (x0 + x1) / 2 || 1) < 0) [nx, ny] = [-nx, -ny];
  const bend = Math.max(0.3 * length, Math.min(5.5 * width, 14 * width - 0.6 * length));
  return [(x0 + x1) / 2 + nx * bend, (y0 + y1) / 2 + ny * bend];
}

// Boxes along an arrow, for labels to keep off.
export function arrowBoxes(from, to, style) {
  const control = controlPoint(from, to, style);
  const at = (t) => control.map((middle, n) => (1 - t) ** 2 * from[n] + 2 * t * (1 - t) * middle + t ** 2 * to[n]);
  return [0.15, 0.3, 0.5, 0.7, 0.85].map((t) => [...at(t), 2.5 * style.width, 2.5 * style.width]);
}

// It stops `clear` short of each end.
export function arrow([x0, y0], [x1, y1], style) {
  const [{ width, clear }, [cx, cy]] = [style, controlPoint([x0, y0], [x1, y1], style)];
  const towards = (x, y, by) => {
    const share = by / Math.hypot(cx - x, cy - y);
    return [x + (cx - x) * share, y + (cy - y) * share];
  };
  const [start, tip, neck] = [towards(x0, y0, clear), towards(x1, y1, clear), towards(x1, y1, clear + 2.3 * width)];
  const [wx, wy] = [0.62 * (neck[1] - tip[1]), 0.62 * (tip[0] - neck[0])];
  const shaft = `M${start}Q${cx},${cy} ${neck}`;
  const head = `M${tip}L${neck[0] + wx},${neck[1] + wy}L${neck[0] - wx},${neck[1] - wy}z`;
  const layer = (kind, extra) => [
    shape("path", { class: kind, d: shaft, fill: "none", "stroke-width": width + extra }),
    shape("path", { class: `${kind} head`, d: head, "stroke-width": extra + 1 }),
  ];
  return shape("g", { class: "arrow" }, layer("rim", width / 2), layer("core", 0));
}

export const pillSize = (words, size) => [size * (0.62 * [...words].length + 1), size * 1.45];

export function pill(kind, words, [x, y], size) {
  const [width, height] = pillSize(words, size);
  return shape(
    "g",
    { class: `pill ${kind}` },
    shape("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: height / 2 }),
    shape("text", { x, y, "font-size": size }, words),
  );
}

export const takeWords = ({ tiles }) => `TAKE ${tiles.length}`;
export const PUT_WORDS = "PUT";

export function handSign(kind, [x, y], size) {
  const sign = shape("use", {
    href: "#icon-hand",
    x: x - 0.8 * size,
    y: y - 0.8 * size,
    width: 1.6 * size,
    height: 1.6 * size,
  });
  return shape(
    "g",
    { class: `pill hand ${kind}` },
    shape("rect", { x: x - size, y: y - size, width: 2 * size, height: 2 * size, rx: size }),
    sign,
  );
}

export const shortened = (name, most) => ([...name].length > most ? `${[...name].slice(0, most - 1).join("")}…` : name);
