// A video's present frame, for the worker.

const LONGEST_COPIED = 1920; // a larger one is drawn smaller, by the worker

/**
 * Whether the frame's own pixels are the picture, and this browser can copy them out as red, green and blue.
 * @param {VideoFrame & { rotation?: number, flip?: boolean }} frame
 */
function canBeCopied(frame) {
  const { displayWidth: width, displayHeight: height, visibleRect } = frame;
  const isPlain = frame.rotation === 0 && !frame.flip && visibleRect?.width === width && visibleRect.height === height;
  if (!isPlain || !frame.format || Math.max(width, height) > LONGEST_COPIED) return false;
  let readsFormat = false;
  frame.allocationSize({
    get format() {
      readsFormat = true;
      return /** @type {const} */ ("RGBX");
    },
  });
  return readsFormat;
}

/**
 * Any browser can make a bitmap, but reading one is several times slower than a copy, and leaves megabytes of garbage.
 * @param {HTMLVideoElement} video
 * @returns {Promise<VideoFrame | ImageBitmap>}
 */
export async function frameOf(video) {
  const frame = globalThis.VideoFrame ? new VideoFrame(video) : null;
  if (frame && canBeCopied(frame)) return frame;
  frame?.close();
  return createImageBitmap(video);
}
