// The demo, and films from the gallery. The browser decodes them, as the worker can't.

import { $ } from "../dom.js";
import { post } from "../link.js";
import { tell } from "../notices.js";
import { frameOf } from "./frames.js";
import { offer } from "./worker-link.js";

/** @import { Complain } from "../dom.js" */

const STEP_S = 1 / 30;
const LONGEST_REST_S = 0.5;
const LONGEST_SKIP_MS = 250; // a phone too slow for the demo plays it late
const UNREADABLE = "This part of the film can't be read.";

const video = $("film");
/** @type {{ screen: string, name: string, isPaced: boolean, t: number } | null} */
let shown = null;

/**
 * Whether the event came, and not an error or another film.
 * @param {HTMLVideoElement} player
 * @param {"loadedmetadata" | "seeked"} name
 * @returns {Promise<boolean>}
 */
function reached(player, name) {
  const done = new AbortController();
  return new Promise((resolve) => {
    for (const each of [name, "error", "abort"]) {
      const settle = () => {
        done.abort();
        resolve(each === name);
      };
      player.addEventListener(each, settle, { signal: done.signal });
    }
  });
}

/**
 * A film's length in seconds, or null if the browser can't show it. The one on the screen is left alone.
 * @param {Blob} film
 */
export async function lengthOf(film) {
  const player = Object.assign(document.createElement("video"), { preload: "metadata", muted: true });
  player.src = URL.createObjectURL(film);
  const seconds = (await reached(player, "loadedmetadata")) && player.videoWidth ? player.duration : null;
  URL.revokeObjectURL(player.src);
  player.removeAttribute("src");
  player.load();
  return seconds;
}

/**
 * Puts a film on a screen of its own.
 * @param {Blob} film
 * @param {{ name: string, seconds: number, isPaced: boolean }} facts
 * @param {Complain} complain
 */
export async function showFilm(film, { name, seconds, isPaced }, complain) {
  /** @type {Server.OpenedFile | null} */
  const opened = await post(isPaced ? "demo" : `film?${new URLSearchParams({ name })}`, { seconds }, complain);
  if (!opened?.film) return null;
  URL.revokeObjectURL(video.src);
  video.preload = "auto";
  video.src = URL.createObjectURL(film);
  shown = { screen: opened.film, name, isPaced, t: 0 };
  return opened;
}

/**
 * @param {() => Promise<Blob>} fetchDemo
 * @param {Complain} complain
 */
export async function playDemo(fetchDemo, complain) {
  const film = await fetchDemo().catch(() => null);
  const seconds = film && (await lengthOf(film));
  if (film && seconds) return showFilm(film, { name: "the demo", seconds, isPaced: true }, complain);
  complain(
    film ? "This browser can't play the demo." : "The demo needs the network, the first time that it is played.",
  );
  return null;
}

const picture = () => frameOf(video).catch(() => UNREADABLE);

/** @param {number} t */
async function pictureAt(t) {
  video.currentTime = t;
  return (await reached(video, "seeked")) ? picture() : UNREADABLE;
}

/**
 * The demo plays in real time. A film is stepped through, so that none of it is missed, however slow the phone.
 * @param {Server.PageState} state
 */
export async function offerRecordedFrame({ screen, source }) {
  const film = shown;
  if (film?.screen !== screen) return;
  if (video.error || video.ended || film.t > video.duration) {
    if (video.error) tell(`I couldn't read ${film.name} to its end.`);
    await post(`film/end?screen=${screen}`, {});
  } else if (video.readyState < video.HAVE_METADATA || source?.paused || document.hidden) {
    video.pause();
  } else if (film.isPaced) {
    video.play().catch(() => {}); // it is tried again at the next frame
    const late = setTimeout(() => video.pause(), LONGEST_SKIP_MS);
    if (video.readyState >= video.HAVE_CURRENT_DATA) await offer(screen, video.currentTime, picture);
    clearTimeout(late);
  } else {
    for (let isTaken = false, until = film.t + LONGEST_REST_S; !isTaken && film.t < until; film.t += STEP_S)
      isTaken = await offer(screen, film.t, () => pictureAt(film.t));
  }
}

/** For when the players have gone back to their table. */
export const holdRecording = () => video.pause();
