// The phone as camera and speaker. Frames are posted one by one, as iOS may refuse WebSockets on this certificate.

import { $, listen, order, sleep, tell } from "./link.js";
import { drawOverlay } from "./overlay.js";
import { showAim, showStatus } from "./status.js";
import { announce, setSound } from "./voice.js";

const LONGEST_SIDE = 1280;
const FRAME_MS = 70;
const ADVICE = {
  NotAllowedError: "The browser isn't allowed to use the camera. Allow it in the site's settings, then try again.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another app is using the camera. Close it, then try again.",
};

const video = $("live");

async function openCamera() {
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: 1280, height: 720, resizeMode: "none" } });
  await video.play();
}

// Both the wake lock and the camera are lost when the page is hidden.
async function stayAwake() {
  if (document.hidden) return;
  if (!video.srcObject.active) await openCamera();
  await video.play();
  try {
    await navigator.wakeLock.request("screen");
  } catch {
    tell("I can't keep the screen on. Turn off auto-lock while you play.");
  }
}

async function sendFrames() {
  const canvas = document.createElement("canvas");
  for (;;) {
    const due = sleep(FRAME_MS);
    if (video.videoWidth && !document.hidden) {
      const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
      canvas.width = video.videoWidth * scale;
      canvas.height = video.videoHeight * scale;
      canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
      const body = await new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.85));
      await fetch("frame", { method: "POST", body, signal: AbortSignal.timeout(4000) }).catch(() => sleep(500));
    }
    await due;
  }
}

function show(state, calls) {
  showStatus(state);
  if (!state) return;
  if (state.picture) {
    drawOverlay(state);
    showAim(state);
  }
  announce(state, calls);
}

$("allow").onclick = () => order("allow");
$("start").onclick = async () => {
  setSound(true);
  try {
    await openCamera();
  } catch (error) {
    return tell(ADVICE[error.name] ?? `The camera didn't start: ${error.message}`);
  }
  $("welcome").hidden = true;
  $("status").hidden = $("view").hidden = false;
  await order("phone");
  document.addEventListener("visibilitychange", stayAwake);
  stayAwake();
  listen(show);
  sendFrames();
};
