// Opening a file with no computer to send it to.

import { request } from "../link.js";
import { lengthOf, showFilm } from "./recordings.js";

/** @import { Complain } from "../dom.js" */

const HEAD_BYTES = 4096;
const LARGEST_TEXT = 20e6;
const PHOTO_SIDE = 2000;

/**
 * A photo's pixels, upright and of a size that the worker has room for; null if the browser can't show it.
 * @param {File} file
 */
async function pixelsOf(file) {
  const image = new Image();
  image.src = URL.createObjectURL(file);
  try {
    await image.decode();
    const scale = Math.min(1, PHOTO_SIDE / Math.max(image.naturalWidth, image.naturalHeight));
    const [width, height] = [image.naturalWidth, image.naturalHeight].map((side) => Math.ceil(side * scale));
    const pen = new OffscreenCanvas(width, height).getContext("2d");
    if (!pen) return null;
    pen.imageSmoothingQuality = "high";
    pen.drawImage(image, 0, 0, width, height);
    return pen.getImageData(0, 0, width, height);
  } catch {
    return null;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/**
 * As an upload to the computer: what is in the file, or null if it is refused or aborted.
 * @param {File} file
 * @param {(share: number) => void} progress
 * @param {AbortSignal} signal
 * @param {Complain} complain
 * @returns {Promise<Server.OpenedFile | null>}
 */
export async function openFile(file, progress, signal, complain) {
  const { name } = file;
  /** @type {(path: string, body: BodyInit, more?: Record<string, string>) => Promise<any>} */
  const send = async (path, body, more) =>
    signal.aborted
      ? null
      : request(`${path}?${new URLSearchParams({ name, ...more })}`, { method: "POST", body }, complain);
  /** @param {string} sentence */
  const refuse = (sentence) => {
    if (!signal.aborted) complain(sentence);
    return null;
  };
  progress(1);
  if (!file.size) return refuse(`${name} is empty.`);
  const kind = (await send("file/kind", file.slice(0, HEAD_BYTES)))?.kind;
  if (!kind) return null;
  if (kind === "record" || kind === "moves")
    return file.size > LARGEST_TEXT ? refuse(`${name} is too large to be a game.`) : send("file", file);
  const seconds = kind === "film" && (await lengthOf(file));
  if (seconds) return signal.aborted ? null : showFilm(file, { name, seconds, isPaced: false }, complain);
  const pixels = await pixelsOf(file);
  if (pixels) return send("pixels", pixels.data, { width: `${pixels.width}` });
  return refuse(`This browser can't show ${name}. Save it as ${kind === "film" ? "MP4 with H.264" : "JPEG"}.`);
}
