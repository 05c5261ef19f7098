// OpenCV.js, for adapters/opencv.py and adapters/features.py.

import { library } from "./parts.js";

/** @import { Hold, Lent, Library } from "./bridge.js" */

const DEPTHS = ["uint8", "int8", "uint16", "int16", "int32", "float32", "float64"];

/** @returns {Promise<Library>} */
export async function opencv() {
  const cv = await library("opencv");
  const channelStep = cv.CV_8UC2 - cv.CV_8UC1;
  /**
   * OpenCV's objects are never collected. Those of one call are deleted at the next, once Python has read them.
   * @type {{ delete(): void }[]}
   */
  const made = [];

  /** @param {any} object */
  function kept(object) {
    made.push(object);
    return object;
  }

  /** @param {Lent} array */
  function matOf({ shape: [rows, columns = 1, channels = 1], type, copyTo }) {
    const mat = kept(new cv.Mat(rows, columns, DEPTHS.indexOf(type) + (channels - 1) * channelStep));
    copyTo(mat.data);
    return mat;
  }

  /** @type {(hold: Hold, mat: any) => object | null} */
  function arrayOf(hold, mat) {
    if (mat.empty()) return null;
    const channels = mat.channels();
    const shape = channels > 1 ? [mat.rows, mat.cols, channels] : [mat.rows, mat.cols];
    return hold(shape, DEPTHS[mat.depth()], () => mat.data);
  }

  /** @type {<T>(vector: any, convert: (item: any) => T) => T[]} */
  const listOf = (vector, convert) => Array.from({ length: vector.size() }, (_, index) => convert(vector.get(index)));
  /** @param {any} points */
  const placesOf = (points) => listOf(points, ({ pt }) => [pt.x, pt.y]);

  /** @type {Library} */
  const functions = {
    /** Calls any function. An argument with `out` is one that it fills in, and one with `none` is left empty. */
    apply(hold, name, ...given) {
      /** @type {unknown[]} */
      const results = [];
      const converted = given.map((each) => {
        if (each.copyTo) return matOf(each);
        if (each.out === undefined && each.none === undefined) return each;
        const mat = each.out ? matOf(each.out) : kept(new cv.Mat());
        if (each.out !== undefined) results.push(mat);
        return mat;
      });
      const returned = cv[name](...converted);
      if (returned !== undefined) results.unshift(returned instanceof cv.Mat ? kept(returned) : returned);
      return results.map((each) => (each instanceof cv.Mat ? arrayOf(hold, each) : each));
    },

    corners(_, picture, count, quality, apart) {
      const points = kept(new cv.KeyPointVector());
      const detector = kept(new cv.GFTTDetector());
      detector.setMaxFeatures(count);
      detector.setQualityLevel(quality);
      detector.setMinDistance(apart);
      detector.detect(matOf(picture), points);
      return placesOf(points);
    },

    orb(hold, picture, count, contrast) {
      const points = kept(new cv.KeyPointVector());
      const features = kept(new cv.Mat());
      const detector = kept(new cv.ORB(count));
      detector.setFastThreshold(contrast);
      detector.detectAndCompute(matOf(picture), kept(new cv.Mat()), points, features);
      return [placesOf(points), arrayOf(hold, features)];
    },

    nearest(_, features, others, count) {
      const matches = kept(new cv.DMatchVectorVector());
      kept(new cv.BFMatcher(cv.NORM_HAMMING)).knnMatch(matOf(features), matOf(others), matches, count);
      return listOf(matches, (each) => listOf(kept(each), (match) => [match.queryIdx, match.trainIdx, match.distance]));
    },
  };

  /** @type {(method: Library[string]) => Library[string]} */
  const tidily =
    (method) =>
    (...given) => {
      for (const object of made.splice(0)) object.delete();
      try {
        return method(...given);
      } catch (error) {
        throw typeof error === "number" ? new Error(cv.exceptionFromPtr(error).msg) : error;
      }
    };
  return Object.fromEntries(Object.entries(functions).map(([name, method]) => [name, tidily(method)]));
}
