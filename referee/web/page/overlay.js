// What the referee sees, drawn over the live picture.

import { $ } from "./link.js";

const EDGES = ["near", "right", "far", "left"];

function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

// `taps` are corners that the player has marked, and `cursor` is the keyboard's aim.
export function drawOverlay(state, taps = [], cursor = null) {
  const { picture, squares } = state;
  const [width, height] = picture.size;
  const at = ([x, y]) => [x * width, y * height];
  const small = Math.max(width, height) / 60;
  const ring = ([cx, cy], rx, squash, kind) => shape("ellipse", { cx, cy, rx, ry: rx * squash, class: kind });
  const label = ([x, y], size, text) => shape("text", { x, y, "font-size": size }, text);
  const shapes = (picture.glimpsed ?? []).map((point) => ring(at(point), small, 1, ""));

  if (picture.marks && !cursor && state.status !== "blind") {
    const { spacing, squash } = picture;
    const line = state.line.map((name) => at(picture.tops[squares.findIndex((square) => square.name === name)]));
    if (state.status === "won") shapes.push(shape("polyline", { points: line.join(" "), class: "line" }));
    squares.forEach((square, n) => {
      const marked = state.marked.includes(square.name);
      if (marked || !square.seen) shapes.push(ring(at(picture.marks[n]), spacing * (marked ? 0.46 : 0.24), squash, marked ? "marked" : "spot"));
      if (square.seen) shapes.push(label(at(picture.tops[n]), Math.max(small, spacing * 0.26), square.seen.length));
    });
    ["A", "B"].forEach((player, n) => {
      const edge = picture.edges[(EDGES.indexOf(state.seat.edge) + 2 * n) % 4].map((share) => Math.min(Math.max(share, 0.06), 0.94));
      shapes.push(label(at(edge), small * 1.3, state.players[player].name + (state.seat.sure ? "" : "?")));
    });
  }
  taps.forEach((point, n) => shapes.push(ring(at(point), small, 1, ""), label(at(point), small, n + 1)));
  if (cursor) shapes.push(shape("path", { d: `M${at(cursor)}m${-small},0h${2 * small}m${-small},${-small}v${2 * small}` }));

  $("frame").style.setProperty("--aspect", width / height);
  $("overlay").setAttribute("viewBox", `0 0 ${width} ${height}`);
  $("overlay").replaceChildren(...shapes);
}
