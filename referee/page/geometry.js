// Points and boxes.

/** @typedef {[x: number, y: number]} Point */
/** @typedef {[middleX: number, middleY: number, width: number, height: number]} Box */

/**
 * The point whose x and y are each worked out in the same way.
 * @param {(axis: 0 | 1) => number} along
 * @returns {Point}
 */
export const byAxis = (along) => [along(0), along(1)];
