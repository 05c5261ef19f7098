// The device's camera, as the referee's source.

import { cameraState, openCamera, whyNoCamera } from "../camera.js";
import { $ } from "../dom.js";
import { link, post } from "../link.js";
import { setNotices } from "../notices.js";
import { stayAwake } from "../wake.js";
import { frameOf } from "./frames.js";
import { offer } from "./worker-link.js";

/** @import { Complain } from "../dom.js" */

const SIZE = { width: 960, height: 540 };
const REMEMBERED = "walkabout-camera";
const REOPEN_S = 1.5;
const UNWATCHED_S = 3; // with no frame, as when the phone was locked
const STOPPED = "The camera has stopped, as it does during a call.";

const video = $("camera");
let chosen = "";
let refusal = "";
let openings = 0; // that are under way
let reopenAt = 0;
let offeredAt = Infinity;

const now = () => performance.now() / 1000;

/** @param {string} identity or none, for the back camera */
async function open(identity) {
  openings += 1;
  try {
    await openCamera({ ...SIZE, ...(identity ? { deviceId: { exact: identity } } : { facingMode: "environment" }) });
    chosen = identity;
    refusal = "";
  } finally {
    openings -= 1;
    reopenAt = now() + REOPEN_S;
  }
}

/** @param {unknown} error */
function noteRefusal(error) {
  if (error instanceof DOMException && error.name === "NotAllowedError") reopenAt = Infinity; // so as not to nag
  refusal = whyNoCamera(error);
}

/** It would only be in the way of a recording. */
export function showRefusal() {
  const isShown = refusal && link.state?.source?.live !== false;
  setNotices("camera", isShown ? [{ text: refusal, actions: [["Try again", startCamera]] }] : []);
}

/** @param {(storage: Storage) => string | null | undefined} use */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // it is full, or forbidden
  }
}

async function keepScreenOn() {
  if (await stayAwake()) return;
  const dismiss = () => setNotices("awake", []);
  const ask = async () =>
    (await stayAwake())
      ? dismiss()
      : setNotices("awake", [{ text: "I can't keep the screen on. Turn off auto-lock while you play.", dismiss }]);
  setNotices("awake", [{ text: "Tap anywhere, so that I can speak and keep the screen on." }]);
  addEventListener("click", ask, { once: true });
}

/** Watches through the camera that was last chosen, or else the back one. */
export async function startCamera() {
  const remembered = withStorage((storage) => storage.getItem(REMEMBERED));
  try {
    await open(remembered ?? "").catch((error) =>
      error.name === "OverconstrainedError" ? open("") : Promise.reject(error),
    );
  } catch (error) {
    return noteRefusal(error);
  }
  await post("camera", {});
  keepScreenOn();
}

/** A browser names its cameras only once it has been allowed to use one. */
export async function listCameras() {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  const named = devices.filter(({ kind, deviceId, label }) => kind === "videoinput" && deviceId && label);
  const cameras = named.map(({ deviceId, label }) => ({ identity: deviceId, name: label }));
  return { cameras: cameras.length ? cameras : [{ identity: "", name: "This device's camera" }] };
}

/**
 * @param {{ identity: string }} details
 * @param {Complain} complain
 */
export async function chooseCamera({ identity }, complain) {
  try {
    await open(identity);
  } catch (error) {
    complain(whyNoCamera(error));
    return null;
  }
  withStorage((storage) => void storage.setItem(REMEMBERED, identity));
  return post("camera", {}, complain);
}

function revive() {
  if (document.hidden || openings) return;
  if (cameraState() !== "ended") {
    if (video.paused) video.play().catch(() => {}); // it is tried again at the next frame
  } else if (now() > reopenAt) open(chosen).catch(noteRefusal);
}

/**
 * A stopped camera's last frame is never sent, or the referee would think that it could see.
 * @param {Server.PageState} state
 */
export async function offerCameraFrame({ screen }) {
  revive();
  const isRunning = cameraState() === "running" && !video.paused && !document.hidden;
  const canSee = isRunning && !openings && now() - offeredAt < UNWATCHED_S;
  await offer(screen, now(), async () => (canSee ? frameOf(video).catch(() => STOPPED) : STOPPED));
  offeredAt = now();
}
