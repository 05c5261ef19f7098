// The panel that shows the camera's picture, or what to do to get one.

import { $, sleep, whenChanged } from "./dom.js";
import { frame } from "./framing.js";
import { link } from "./link.js";
import { drawOverlay } from "./overlay.js";
import { isFilming, isPhone } from "./phone.js";
import { seatChooser } from "./seats.js";

const PICTURE_MS = 70;
const STILL_MS = 500;

const showsOwnCamera = () => isFilming() && Boolean(link.state?.phone?.chosen);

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
  $("live").hidden = !shown || showsOwnCamera();
  $("camera").hidden = !showsOwnCamera();
  $("played").hidden = source?.played == null;
  $("played").value = source?.played ?? 0;
  $("back").hidden = !source || source.live;
  document.body.classList.toggle("no-picture", !shown && !status.hasMoves && !isFilming());
  if (pairing) {
    whenChanged("qr", phone.url, () => $("qr").setAttribute("src", `qr?${Date.now()}`));
    $("phone-url").textContent = phone.url;
    $("phone-overdue").hidden = !phone.overdue;
  }
  if (!picture || pairing) return $("overlay").replaceChildren();
  // The whole picture is what helps in aiming the camera.
  const closeUp = status.steps.length > 0 || (status.hasMoves && !["looking", "unclear"].includes(status.kind));
  const framing = frame($("viewport"), $(showsOwnCamera() ? "camera" : "live"), picture, closeUp);
  drawOverlay(state, picture, framing, seatChooser());
}

/** @param {string} name */
export const fetchPicture = (name) =>
  fetch(`pictures/${name}`, { signal: AbortSignal.timeout(4000) })
    .then((response) => (response.status === 200 ? response.blob() : null))
    .catch(() => null);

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

// One picture at a time, so that a slow tab falls behind by frames and never by seconds.
export async function keepPictureFresh() {
  new ResizeObserver(() => link.state && showPicture(link.state)).observe($("viewport"));
  for (;;) {
    const { source, picture } = link.state ?? {};
    const due = sleep(source?.ended || source?.paused ? STILL_MS : PICTURE_MS);
    const blob = picture && !link.trouble && !document.hidden && !showsOwnCamera() && (await fetchPicture("live"));
    if (blob) await setPicture($("live"), blob);
    await due;
  }
}
