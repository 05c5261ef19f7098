// A frame from the page, as the blue, green and red that vision takes.

const LONGEST_SIDE = 1280; // more only costs time

/** @type {OffscreenCanvasRenderingContext2D | null} */
let context = null;
/** @type {ImageData | undefined} */
let copy;

/** @param {ImageBitmap} bitmap */
function drawn(bitmap) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const width = Math.round(bitmap.width * scale);
  const height = Math.round(bitmap.height * scale);
  context ??= new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true, alpha: false });
  if (!context) throw new Error("There is no canvas to read a frame with.");
  if (context.canvas.width !== width || context.canvas.height !== height)
    Object.assign(context.canvas, { width, height });
  context.drawImage(bitmap, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

/** @param {VideoFrame} frame */
async function copied(frame) {
  const { displayWidth: width, displayHeight: height } = frame;
  if (copy?.width !== width || copy.height !== height) copy = new ImageData(width, height);
  await frame.copyTo(copy.data, { format: "RGBX" });
  return copy;
}

/**
 * The pixels, which last until the next call. The picture is closed.
 * @param {VideoFrame | ImageBitmap} picture
 */
export async function pixelsOf(picture) {
  try {
    return picture instanceof ImageBitmap ? drawn(picture) : await copied(picture);
  } finally {
    picture.close();
  }
}

/**
 * @param {ImageData} pixels
 * @param {Uint8Array} target
 */
export function writeBgr({ data }, target) {
  const pixels = new DataView(data.buffer, data.byteOffset);
  const bytes = new DataView(target.buffer, target.byteOffset);
  const last = data.length - 4;
  let to = 0;
  // A word at a time, each written over the spare byte of the one before.
  for (let from = 0; from < last; from += 4, to += 3) bytes.setUint32(to, pixels.getUint32(from) >>> 8, true);
  target.set([data[last + 2], data[last + 1], data[last]], to);
}
