// The rule that a foul broke, with the mat before and after.

import { drawDiagram } from "./diagram.js";
import { $, openDialog } from "./dom.js";
import { frame } from "./framing.js";
import { link } from "./link.js";
import { fetchPicture, setPicture } from "./picture.js";

export async function explainFoul() {
  const { status, picture, board } = link.state;
  $("why-title").textContent = status.headline;
  $("rule").textContent = status.rule;
  const blobs = await Promise.all(["before", "after"].map(fetchPicture));
  openDialog("reason");
  // A foul that stood when the game was resumed has no pictures.
  for (const [name, blob, stacks] of [
    ["before", blobs[0], board.legal],
    ["after", blobs[1], status.fouled],
  ]) {
    const pictured = Boolean(blob && picture);
    $(name).hidden = !pictured;
    $(`${name}-diagram`).replaceChildren();
    if (pictured) {
      frame($(name).parentElement, $(name), picture, true);
      setPicture($(name), blob);
    } else drawDiagram($(`${name}-diagram`), board, { stacks, active: status.player, counts: false });
  }
}
