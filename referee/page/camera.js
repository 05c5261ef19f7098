// This device's own camera, which plays in the page's <video>.

import { $ } from "./dom.js";

/** @type {Partial<Record<string, string>>} */
const ADVICE = {
  NotAllowedError: "The browser isn't allowed to use the camera. Allow it in the site's settings, then try again.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another app is using the camera. Close it, then try again.",
  OverconstrainedError: "That camera is no longer there.",
};

/** @type {MediaStreamTrack | null} */
let track = null;

export const closeCamera = () => track?.stop();
export const cameraIdentity = () => track?.getSettings().deviceId ?? null;

/** A camera that isn't running leaves its last frame on show. */
export function cameraState() {
  if (track?.readyState !== "live") return "ended";
  return track.muted ? "muted" : "running";
}

/** @param {MediaTrackConstraints} wanted */
export async function openCamera(wanted) {
  closeCamera();
  const uncropped = { ...wanted, resizeMode: "none" };
  const stream = await navigator.mediaDevices.getUserMedia({ video: uncropped });
  const [opened] = stream.getVideoTracks();
  // After a phone call, iOS may give the track back unmuted but dead. Only a new one is sure to work.
  opened.onmute = () => {
    opened.onunmute = () => opened.stop();
  };
  closeCamera(); // any that was opened meanwhile
  track = opened;
  $("camera").srcObject = stream;
  await $("camera").play();
}

/** @param {unknown} error from `openCamera` */
export function whyNoCamera(error) {
  const { name, message } = /** @type {Error} */ (error);
  return ADVICE[name] ?? `The camera didn't start: ${message}`;
}
