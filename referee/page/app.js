// The page at the table, on the computer and on a phone alike.

import { showBanner } from "./banner.js";
import { showControls } from "./controls.js";
import { showGame } from "./game.js";
import { link, listen, order } from "./link.js";
import { setNotices } from "./notices.js";
import { showPhone } from "./phone.js";
import { keepPictureFresh, showPicture } from "./picture.js";
import { showQuestion } from "./question.js";
import { showSeats } from "./seats.js";
import { showSources } from "./sources.js";
import { announce } from "./voice.js";

function showNotices() {
  const { notices, unfinished } = link.trouble ? { notices: [] } : link.state;
  const resume = (yes) => () => order("resume", { yes });
  const offer = {
    text: "Your last game wasn't finished.",
    actions: [["Resume it", resume(true)]],
    dismiss: resume(false),
  };
  const warnings = notices.map((text) => ({ text, dismiss: () => order("dismiss", { notice: text }) }));
  setNotices("referee", unfinished ? [...warnings, offer] : warnings);
}

function draw() {
  showControls();
  const parts = [showPhone, showSources, showSeats, showGame, showQuestion, showPicture, showNotices];
  if (link.state) for (const show of parts) show();
  if (link.state || link.trouble) showBanner();
}

addEventListener("redraw", draw);
listen((calls) => {
  draw();
  announce(calls);
});
showControls();
keepPictureFresh();
