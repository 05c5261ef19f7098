// The page at the table, on the computer and on a phone alike.

import { showBanner } from "./banner.js";
import { showCommandButtons } from "./commands.js";
import { showControls } from "./controls.js";
import { showGame } from "./game.js";
import { link, listen, order } from "./link.js";
import { setNotices } from "./notices.js";
import { showOpening } from "./opening.js";
import { showPhone } from "./phone.js";
import { keepPictureFresh, showPicture } from "./picture.js";
import { showQuestion } from "./question.js";
import { showSeats } from "./seats.js";
import { showSources } from "./sources.js";
import { announce } from "./voice.js";

/** @import { Notice } from "./notices.js" */

/** @param {Server.PageState} state */
function showNotices({ notices, unfinished }) {
  /** @type {Notice} */
  const offer = {
    text: "Your last game wasn't finished.",
    actions: [["Resume it", () => order("resume", { yes: true })]],
    dismiss: () => order("resume", { yes: false }),
  };
  const warnings = notices.map((text) => ({ text, dismiss: () => order("dismiss", { notice: text }) }));
  const all = unfinished ? [...warnings, offer] : warnings;
  setNotices("referee", link.trouble ? [] : all);
}

function draw() {
  showControls();
  showCommandButtons();
  const parts = [showPhone, showSources, showSeats, showGame, showQuestion, showPicture, showOpening, showNotices];
  if (link.state) for (const show of parts) show(link.state);
  if (link.state || link.trouble) showBanner();
}

addEventListener("redraw", draw);
listen((calls) => {
  draw();
  announce(calls);
});
draw();
keepPictureFresh();
