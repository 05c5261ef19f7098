// The rule that a foul broke, with the mat before and after.

import { drawDiagram } from "./diagram.js";
import { $, openDialog } from "./dom.js";
import { frame } from "./framing.js";
import { latestState } from "./link.js";
import { fetchPicture, setPicture } from "./picture.js";

const MOMENTS = /** @type {const} */ (["before", "after"]);

export async function explainFoul() {
  const { status, picture, board } = latestState();
  $("why-title").textContent = status.headline;
  $("rule").textContent = status.rule;
  const blobs = await Promise.all(MOMENTS.map(fetchPicture));
  const stacks = { before: board.legal, after: status.fouled ?? board.stacks };
  openDialog("reason");
  for (const [n, name] of MOMENTS.entries()) {
    const blob = blobs[n];
    const image = $(name);
    const diagram = $(`${name}-diagram`);
    // A foul that stood when the game was resumed has no pictures.
    image.hidden = !blob || !picture;
    diagram.replaceChildren();
    if (blob && picture) {
      frame(/** @type {HTMLElement} */ (image.parentElement), image, picture, true);
      setPicture(image, blob);
    } else drawDiagram(diagram, board, { stacks: stacks[name], active: status.player, counts: false });
  }
}
