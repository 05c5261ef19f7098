// The phone as the camera. Frames are posted one by one, as iOS may refuse WebSockets on this certificate.

import { cameraState, closeCamera, openCamera, whyNoCamera } from "./camera.js";
import { $, sleep } from "./dom.js";
import { link, order, postFrame } from "./link.js";
import { setNotices, tell } from "./notices.js";
import { stayAwake } from "./wake.js";

const LONGEST_SIDE = 1280;
const FRAME_MS = 70;
const REOPEN_MS = 1500;
const CONSTRAINTS = { facingMode: "environment", width: 1280, height: 720 };

export const isPhone = location.pathname.endsWith("/phone");
const sender = Math.random().toString(36).slice(2);
const video = $("camera");
/** @type {{ claimed: boolean } | null} */
let filming = null; // a new object each time, so that an earlier run of `sendFrames` knows to end

export const isFilming = () => filming !== null;

function stopFilming() {
  filming = null;
  closeCamera();
  setNotices("camera", []);
}

/** @param {HTMLCanvasElement} canvas */
async function sendFrame(canvas) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  canvas.width = video.videoWidth * scale;
  canvas.height = video.videoHeight * scale;
  canvas.getContext("2d")?.drawImage(video, 0, 0, canvas.width, canvas.height);
  /** @type {Blob | null} */
  const body = await new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.85));
  await postFrame(sender, body);
}

/**
 * A stopped camera leaves its last frame on show. That is never sent, or the referee would think that it could see.
 * @param {object} run
 */
async function sendFrames(run) {
  const canvas = document.createElement("canvas");
  for (; filming === run; await sleep(0)) {
    const due = sleep(FRAME_MS);
    const ended = cameraState() === "ended";
    const stopped = cameraState() !== "running";
    setNotices(
      "camera",
      stopped
        ? [{ text: "The camera has stopped, as it does during a call.", actions: [["Start it again", startFilming]] }]
        : [],
    );
    try {
      if (document.hidden || link.trouble) await sleep(FRAME_MS);
      else if (ended) {
        await sleep(REOPEN_MS);
        if (filming === run) await openCamera(CONSTRAINTS);
      } else if (video.paused) await video.play();
      else if (!stopped && video.videoWidth) await sendFrame(canvas);
    } catch {
      await sleep(FRAME_MS);
    }
    await due;
  }
}

export async function startFilming() {
  const awake = stayAwake(); // before the camera's question, which outlasts the tap
  stopFilming();
  try {
    await openCamera(CONSTRAINTS);
  } catch (error) {
    return tell(whyNoCamera(error));
  }
  if (!(await order("phone", { sender }))) return stopFilming();
  filming = { claimed: false };
  sendFrames(filming);
  dispatchEvent(new Event("redraw"));
  if (!(await awake)) tell("I can't keep the screen on. Turn off auto-lock while you play.");
}

/**
 * Once another camera has taken over, this phone is only a screen.
 * @param {Server.PageState} state
 */
export function showPhone({ phone, source }) {
  if (!filming) return;
  filming.claimed ||= phone?.sender === sender;
  const replaced = phone?.sender ? phone.sender !== sender : source?.live && !phone?.chosen;
  if (!filming.claimed || !replaced) return;
  stopFilming();
  tell("Another camera has taken over, so this phone has stopped filming.");
}

$("start-filming").onclick = startFilming;
