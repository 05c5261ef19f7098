// The rule that a foul broke, shown and said, with the mat before and after.

import { drawDiagram } from "./diagram.js";
import { $, openDialog } from "./dom.js";
import { frame } from "./framing.js";
import { fetchPicture, latestState } from "./link.js";
import { drawMarks } from "./overlay.js";
import { setPicture } from "./picture.js";
import { recite } from "./voice.js";

const MOMENTS = /** @type {const} */ (["before", "after"]);

let layOut = () => {};

export async function explainFoul() {
  const { status, picture, board } = latestState();
  $("why-title").textContent = status.headline;
  $("rule").textContent = status.rule;
  recite([{ text: status.rule }], false);
  const blobs = await Promise.all(MOMENTS.map((name) => fetchPicture(`pictures/${name}`)));
  const stacks = { before: board.legal, after: status.fouled ?? board.stacks };
  layOut = () => {
    for (const [n, name] of MOMENTS.entries()) {
      const image = $(name);
      const drawing = $(`${name}-diagram`);
      // A foul that stood when the game was resumed has no pictures.
      image.hidden = !blobs[n] || !picture;
      if (blobs[n] && picture) {
        const framing = frame(/** @type {HTMLElement} */ (image.parentElement), image, picture, true);
        drawMarks(drawing, board.marked, picture, framing);
      } else {
        const options = { stacks: stacks[name], marked: board.marked, active: status.player, counts: false };
        drawDiagram(drawing, board, options);
      }
    }
  };
  for (const [n, blob] of blobs.entries()) if (blob) setPicture($(MOMENTS[n]), blob);
  openDialog("reason");
  layOut();
}

const resized = new ResizeObserver(() => $("reason").open && layOut());
for (const panel of $("reason").querySelectorAll(".viewport")) resized.observe(panel);
