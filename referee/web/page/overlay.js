// What the referee sees, drawn over the live picture in the panel's own pixels.

import { EDGES } from "./diagram.js";
import { $, shape } from "./dom.js";
import { PUT_WORDS, arrow, goesAbove, handSign, pill, pillSize, shortened, takeWords } from "./pointers.js";

const LONGEST_NAME = 8;
const RING = 0.46; // in grid spacings
const NUDGES = [0, 1, -1, 2, -2, 3, -3, 4, -4];

const apart = ([x, y, w, h], [a, b, c, d]) => Math.abs(x - a) > (w + c) / 2 + 2 || Math.abs(y - b) > (h + d) / 2 + 2;

// Gives each label the nearest place that is inside the panel and covers no box in `taken`, to which it is added.
function labeller(room, taken) {
  return (kind, words, [x, y], size) => {
    const [width, height] = pillSize(words, size);
    const inside = (at, extent, n) => Math.min(Math.max(at, extent / 2 + 3), room[n] - extent / 2 - 3);
    const boxes = NUDGES.flatMap((dx) =>
      NUDGES.map((dy) => [inside(x + dx * size, width, 0), inside(y + dy * size * 0.7, height, 1), width, height]),
    );
    boxes.sort((a, b) => Math.hypot(a[0] - x, a[1] - y) - Math.hypot(b[0] - x, b[1] - y));
    const free = boxes.find((box) => taken.every((other) => apart(box, other)));
    taken.push(free ?? boxes[0]);
    return { node: pill(kind, words, taken.at(-1), size), at: taken.at(-1).slice(0, 2), free };
  };
}

function stepShapes(step, hand, { marks, tops, spacing, squash, size }, ring, place) {
  const gap = RING * spacing * squash + 0.6 * size;
  const tag = (kind, words, n, other) => {
    if (n === null) {
      const { at } = place(kind, PUT_WORDS, hand, size); // only its place is used
      return { at, node: handSign(kind, at, size) };
    }
    return place(
      kind,
      words,
      [marks[n][0], goesAbove(marks[n], marks[other] ?? hand) ? tops[n][1] - gap : marks[n][1] + gap],
      size,
    );
  };
  const [take, put] = [tag("take", takeWords(step), step.from, step.to), tag("put", PUT_WORDS, step.to, step.from)];
  const width = Math.max(8, Math.min(14, spacing / 9));
  return [
    step.from !== null && ring(step.from, "take"),
    step.to !== null && ring(step.to, "put"),
    arrow(tops[step.from] ?? take.at, tops[step.to] ?? put.at, { width, clear: width, inwards: marks[4][0] }),
    take.node,
    put.node,
  ];
}

// `onEdge` is given while the seats are being chosen.
export function drawOverlay({ picture, board, status }, { room, size: [width], toPanel }, onEdge) {
  if (!picture.marks) {
    const rings = picture.glimpsed.map(toPanel).map(([cx, cy]) => shape("circle", { class: "spot", cx, cy, r: 12 }));
    return $("overlay").replaceChildren(...rings);
  }
  const [marks, tops, edges] = [picture.marks, picture.tops, picture.edges].map((points) => points.map(toPanel));
  const [spacing, squash, step] = [picture.spacing * width, picture.squash, status.steps[0]];
  const size = Math.max(14, Math.min(22, spacing / 4.6));
  const taken = [];
  const place = labeller(room, taken);
  const ring = (n, kind, radius = RING) =>
    shape("ellipse", {
      class: `ring ${kind}`,
      "data-square": n,
      cx: marks[n][0],
      cy: marks[n][1],
      rx: radius * spacing,
      ry: radius * spacing * squash,
    });
  const shapes = [];
  const boxes = marks.map(([x, y], n) => [
    x,
    (y + tops[n][1]) / 2,
    0.6 * spacing,
    y - tops[n][1] + 0.6 * spacing * squash,
  ]);
  if (step) {
    // A label on another stack would seem to be about that one.
    taken.push(...boxes.filter((_, n) => board.stacks[n] || n === step.to));
    shapes.push(
      ...stepShapes(
        step,
        edges[board.players[status.player ?? "A"].edge],
        { marks, tops, spacing, squash, size },
        ring,
        place,
      ),
    );
  } else {
    if (board.line.length)
      shapes.push(shape("polyline", { class: "line", points: board.line.map((n) => tops[n]).join(" ") }));
    shapes.push(...board.marked.map((n) => ring(n, "marked")));
    if (!status.hasMoves) shapes.push(...board.stacks.map((tiles, n) => !tiles && ring(n, "spot", 0.24)));
    shapes.push(
      ...board.stacks.map(
        (tiles, n) => tiles && place("height", tiles === "*" ? "?" : `${tiles.length}`, tops[n], size * 0.85).node,
      ),
    );
  }
  taken.push(...boxes); // names keep off the whole grid
  for (const [edge, point] of edges.entries()) {
    const player = Object.values(board.players).find((each) => each.edge === edge);
    if (!onEdge && !(player && status.hasMoves && (!step || player === board.players[status.player]))) continue;
    const name = shortened((onEdge ? board.players.A : player).name, LONGEST_NAME);
    const { node, free } = place(
      onEdge ? "name open" : "name",
      onEdge ? `${name} here` : name + (board.seated ? "" : "?"),
      point,
      size * 0.85,
    );
    node.dataset.edge = EDGES[(edge - board.turns + 4) % 4];
    if (free || onEdge) shapes.push(node);
  }
  $("overlay").replaceChildren(...shapes.filter(Boolean));
  // On the press, as the shapes may have been drawn again by the time of the click.
  $("overlay").onpointerdown = ({ target }) =>
    onEdge && target.closest("[data-edge]") && onEdge(target.closest("[data-edge]").dataset.edge);
}
