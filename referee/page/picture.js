// The panel that shows the camera's picture, or what to do to get one.

import { $, sleep, whenChanged } from "./dom.js";
import { frame } from "./framing.js";
import { fetchPicture, isApp, link } from "./link.js";
import { drawOverlay } from "./overlay.js";
import { isFilming, isPhone } from "./phone.js";
import { seatChooser } from "./seats.js";

const PICTURE_MS = 70;
const STILL_MS = 500;

/** The element with the picture. Frames that start on this device needn't be fetched back. */
function medium() {
  const { source, phone } = link.state ?? {};
  if (isApp && source) return source.live ? "camera" : "film";
  return isFilming() && phone?.chosen ? "camera" : "live";
}

/** @param {Server.PageState} state */
export function showPicture(state) {
  const { picture, status, source, phone } = state;
  const pairing = !isPhone && phone?.chosen && !phone.sender;
  const shown = Boolean(picture) && !pairing;
  $("welcome").hidden = Boolean(source) || isPhone;
  $("pairing").hidden = !pairing;
  $("phone-start").hidden = !isPhone || shown || isFilming();
  $("no-signal").hidden = shown || !source || source.ended || Boolean(pairing) || isPhone || isFilming();
  $("hand").hidden = !shown || !status.hand;
  $("live").hidden = !shown || medium() !== "live";
  $("camera").hidden = medium() !== "camera";
  $("film").hidden = medium() !== "film";
  $("played").hidden = source?.played == null;
  $("played").value = source?.played ?? 0;
  $("check-set").hidden = !shown || !source?.live || !status.canCheckSet || status.hasMoves || !picture?.marks;
  $("back").hidden = !source || source.live;
  document.body.classList.toggle("no-picture", !shown && !status.hasMoves && !isFilming());
  if (pairing) {
    whenChanged("qr", phone.url, () => loadPicture($("qr"), "qr"));
    $("phone-url").textContent = phone.url;
    $("phone-overdue").hidden = !phone.overdue;
  }
  if (!picture || pairing) return $("overlay").replaceChildren();
  // The whole picture is what helps in aiming the camera.
  const closeUp = status.steps.length > 0 || (status.hasMoves && !["looking", "unclear"].includes(status.kind));
  const framing = frame($("viewport"), $(medium()), picture, closeUp);
  drawOverlay(state, picture, framing, seatChooser());
}

/**
 * @param {HTMLImageElement} image
 * @param {Blob} blob
 */
export async function setPicture(image, blob) {
  const old = image.src;
  image.src = URL.createObjectURL(blob);
  await image.decode().catch(() => {});
  URL.revokeObjectURL(old);
}

/** @type {WeakMap<HTMLImageElement, object>} */
const latestLoads = new WeakMap();

/**
 * Shows the picture at this address, if there is one, and never an earlier one. Returns whether it is shown.
 * @param {HTMLImageElement} image
 * @param {string | null} address
 */
export async function loadPicture(image, address) {
  const mine = {};
  latestLoads.set(image, mine);
  image.hidden = true;
  image.ariaBusy = "true";
  const blob = address && (await fetchPicture(address, true));
  if (blob && latestLoads.get(image) === mine) await setPicture(image, blob);
  if (latestLoads.get(image) !== mine) return false;
  image.hidden = !blob;
  image.ariaBusy = "false";
  return Boolean(blob);
}

// One picture at a time, so that a slow tab falls behind by frames and never by seconds.
export async function keepPictureFresh() {
  new ResizeObserver(() => link.state && showPicture(link.state)).observe($("viewport"));
  for (;;) {
    const { source, picture } = link.state ?? {};
    const due = sleep(source?.ended || source?.paused ? STILL_MS : PICTURE_MS);
    const blob =
      picture && !link.trouble && !document.hidden && medium() === "live" && (await fetchPicture("pictures/live"));
    if (blob) await setPicture($("live"), blob);
    await due;
  }
}
