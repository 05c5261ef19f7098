// JPEG, for adapters/opencv.py and adapters/pillow.py. A browser's own codecs are asynchronous.

import { script } from "./parts.js";

/** @import { Lent, Library } from "./bridge.js" */

const MOST_MEGAPIXELS = 9; // far above any picture that the referee stores

/** @param {Lent} array */
function bytesOf(array) {
  const bytes = new Uint8Array(array.bytes);
  array.copyTo(bytes);
  return bytes;
}

/** @returns {Promise<Library>} */
export async function jpeg() {
  const [encoder, decoder] = await Promise.all([script("jpeg-encoder.js"), script("jpeg-decoder.js")]);
  return {
    encode(hold, picture, quality) {
      const [height, width] = picture.shape;
      const bgr = bytesOf(picture);
      const rgba = new Uint8Array(width * height * 4);
      for (let from = 0, to = 0; to < rgba.length; from += 3, to += 4) {
        rgba[to] = bgr[from + 2];
        rgba[to + 1] = bgr[from + 1];
        rgba[to + 2] = bgr[from];
      }
      const { data } = encoder.default({ data: rgba, width, height }, quality);
      return hold([data.length], "uint8", () => data);
    },

    decode(hold, file) {
      const settings = { useTArray: true, formatAsRGBA: false, maxResolutionInMP: MOST_MEGAPIXELS };
      const { data, width, height } = decoder.default(bytesOf(file), settings);
      return hold([height, width, 3], "uint8", () => data);
    },
  };
}
