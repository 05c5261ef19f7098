// The app's worker, in the server's place.

import { cameraIdentity } from "../camera.js";

/** @import { News, Picture, Referee } from "../../app/web/client.js" */
/** @import { Polled, Trouble } from "../link.js" */
/** @import { Site } from "./main.js" */

const HEARTBEAT_MS = 1000;
// On one frame; a slow phone takes 20 s over its first. They are counted, as the clock runs on while a tab is frozen.
const STUCK_BEATS = 40;

/** @type {Referee | null} */
let referee = null;
/** @type {Server.PageState | undefined} */
let unread;
/** @type {Trouble | undefined} */
let trouble;
/** @type {number | null} */
let beatsOnFrame = null;
let wake = () => {};

/** @param {Trouble | undefined} latest */
function setTrouble(latest) {
  if (trouble === latest) return;
  trouble = latest;
  wake();
}

/** @param {News} news */
function onNews({ state, events }) {
  if (state.source?.live) state.source.camera = cameraIdentity();
  unread = state;
  wake();
  if (events.length) dispatchEvent(new CustomEvent("calls", { detail: events })); // for `referee benchmark`
}

/**
 * Whether the referee has started.
 * @param {Site} site
 */
export async function connect({ startReferee, installed }) {
  const version = async () => (await installed().catch(() => undefined))?.version;
  const loaded = await version();
  try {
    referee = await startReferee({ onNews, onWait: () => setTrouble("elsewhere") });
    setTrouble(undefined);
  } catch (error) {
    console.error(error);
    setTrouble("unstarted");
  }
  if ((await version()) === loaded) return referee !== null;
  location.reload(); // another tab has taken an update, while this one waited
  return false;
}

/** @returns {Promise<Polled>} */
export async function poll() {
  if (!unread) {
    await new Promise((resolve) => {
      const timer = setTimeout(() => {
        if (beatsOnFrame !== null && ++beatsOnFrame > STUCK_BEATS) trouble = "stuck";
        resolve(undefined);
      }, HEARTBEAT_MS);
      wake = () => resolve(clearTimeout(timer));
    });
  }
  const state = unread;
  unread = undefined;
  return { state, trouble };
}

/** @type {Referee["fetch"]} */
export const workerFetch = (address, options) =>
  referee?.fetch(address, options) ?? Promise.reject(new Error("The referee hasn't started."));

/**
 * Whether the frame was refereed.
 * @param {string} screen
 * @param {number} t
 * @param {() => Promise<Picture>} take which must not reject
 */
export async function offer(screen, t, take) {
  beatsOnFrame = 0;
  try {
    const isTaken = await referee?.offer(screen, t, take);
    if (isTaken) setTrouble(undefined);
    return Boolean(isTaken);
  } catch (error) {
    console.error(error);
    setTrouble("broken");
    return false;
  } finally {
    beatsOnFrame = null;
  }
}
