// The page with no computer behind it. The app's start.js calls this in place of loading app.js.

import { sleep } from "../dom.js";
import { link, transport } from "../link.js";
import { openFile } from "./files.js";
import { chooseCamera, listCameras, offerCameraFrame, showRefusal, startCamera } from "./filming.js";
import { holdRecording, offerRecordedFrame, playDemo } from "./recordings.js";
import { offerUpdates } from "./updates.js";
import { connect, poll, workerFetch } from "./worker-link.js";

/**
 * @typedef {Pick<typeof import("../../app/web/client.js"), "startReferee">
 *   & Pick<typeof import("../../app/web/install.js"), "install" | "installed" | "optionalFile" | "update">} Site
 */

const TICK_MS = 15;
const IDLE_MS = 200;

// One frame at a time, and always the latest, so that a slow phone never falls behind.
async function keepOffering() {
  for (;;) {
    const { state } = link;
    showRefusal();
    const isWatching = state?.source && !state.source.ended;
    if (state?.source?.live !== false) holdRecording();
    if (isWatching) await (state.source?.live ? offerCameraFrame(state) : offerRecordedFrame(state));
    await sleep(isWatching ? TICK_MS : IDLE_MS);
  }
}

/** @param {Site} site */
export async function start(site) {
  transport.fetch = workerFetch;
  transport.poll = poll;
  transport.upload = openFile;
  transport.orders = {
    cameras: listCameras,
    camera: chooseCamera,
    demo: (_, complain) => playDemo(() => site.optionalFile("demo.mp4"), complain),
  };
  const connecting = connect(site);
  await import("../app.js");
  if (!(await connecting)) return; // and until now the camera is left to any other tab
  startCamera();
  keepOffering();
  offerUpdates(site);
}
