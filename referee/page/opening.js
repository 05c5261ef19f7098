// Opening a game in whatever form people have it: a film, a photo, a record, or moves that they type.

import { $, openDialog } from "./dom.js";
import { connectedState, isApp, latestState, order, transport } from "./link.js";
import { openPhoto } from "./photo.js";
import { openReview } from "./replay.js";

/** @import { Complain } from "./dom.js" */

const LARGEST_UPLOAD = 2e9; // as the server has it; a browser doesn't read a refusal until it has sent everything

/** @type {Complain} */
let complain = () => {};
/** @type {AbortController | null} */
let uploading = null;
/** @type {string | null} */
let awaitedFilm = null; // the screen of the one that this tab opened

export function offerToOpen() {
  complain = openDialog("opening");
}

/** @param {number} share */
function showProgress(share) {
  $("upload").hidden = false;
  $("upload-caption").textContent = share < 1 ? "Copying it" : "Opening it. That can take several seconds.";
  $("upload-progress").value = share;
}

/** @param {File} file */
async function openFile(file) {
  offerToOpen();
  if (!isApp && file.size > LARGEST_UPLOAD)
    return complain(`${file.name} is larger than the limit of 2 GB. Review it in a terminal: referee review FILE.`);
  uploading?.abort();
  const mine = new AbortController();
  uploading = mine;
  showProgress(0);
  const opened = await transport.upload(file, showProgress, mine.signal, complain);
  if (mine.signal.aborted) return;
  $("upload").hidden = true;
  if (!opened) return;
  if (opened.games) return review(opened.games);
  $("opening").close();
  if (opened.photo) return openPhoto(file.name, opened.photo);
  awaitedFilm = opened.film;
  showOpening(latestState());
}

/** @param {Server.Opened | null} opened */
async function review(opened) {
  if (opened && (await openReview(opened, complain))) $("opening").close();
}

/** @param {Server.PageState} state */
export function showOpening({ screen, filmed }) {
  $("review-film").hidden = !filmed;
  if (!filmed || screen !== awaitedFilm) return;
  awaitedFilm = null;
  openReview(filmed);
}

/** @param {DragEvent} drag */
const hasFiles = (drag) => Boolean(drag.dataTransfer?.types.includes("Files"));

addEventListener("dragover", (drag) => hasFiles(drag) && drag.preventDefault());
addEventListener("drop", (drop) => {
  if (!hasFiles(drop)) return;
  drop.preventDefault(); // or the browser would leave the page for the file
  const [file, another] = drop.dataTransfer?.files ?? [];
  if (!file || !connectedState()) return;
  for (const dialog of document.querySelectorAll("dialog")) if (dialog !== $("opening")) dialog.close();
  if (!another) return openFile(file);
  offerToOpen();
  complain("Drop one file at a time.");
});
$("opening").onclose = () => {
  if ($("opening").open) return; // it has been opened again since
  uploading?.abort();
  $("upload").hidden = true;
};
$("choose-file").onclick = () => $("file").click();
$("file").onchange = () => {
  const file = $("file").files?.[0];
  if (file) openFile(file);
  $("file").value = "";
};
$("moves-form").onsubmit = async (submit) => {
  submit.preventDefault();
  complain("");
  review(await order("open-moves", { text: $("typed-moves").value }, complain));
};
$("review-film").onclick = () => {
  const { filmed } = latestState();
  if (filmed) openReview(filmed);
};
