// What Python's adapters call (adapters/bridge.py). Every call is synchronous.

import { jpeg } from "./jpeg.js";
import { networks } from "./networks.js";
import { opencv } from "./opencv.js";
import { python } from "./parts.js";

/**
 * An array in Python's memory. Its rows may lie apart.
 * @typedef {{ shape: number[], type: string, bytes: number, copyTo: (target: Uint8Array) => void }} Lent
 */
/**
 * Lets Python collect an array. `read` gives its bytes, which must stay as they are until the next call.
 * @typedef {(shape: number[], type: string, read: () => Uint8Array) => object} Hold
 */
/** @typedef {Record<string, (hold: Hold, ...given: any[]) => unknown>} Library */

/** @type {Record<string, number>} */
const ITEM_BYTES = { uint8: 1, int8: 1, uint16: 2, int16: 2, int32: 4, float32: 4, float64: 8 };

/**
 * @param {() => Uint8Array} heap
 * @param {{ address: number, shape: number[], type: string, step: number }} array
 * @returns {Lent}
 */
function lent(heap, { address, shape, type, step }) {
  const [rows, ...rest] = shape;
  const rowBytes = rest.reduce((product, side) => product * side, ITEM_BYTES[type]);
  const bytes = rows * rowBytes;
  /** @param {Uint8Array} target */
  function copyTo(target) {
    const memory = heap();
    if (step === rowBytes) return target.set(memory.subarray(address, address + bytes));
    for (let row = 0; row < rows; row++) {
      const start = address + row * step;
      target.set(memory.subarray(start, start + rowBytes), row * rowBytes);
    }
  }
  return { shape, type, bytes, copyTo };
}

/**
 * Pyodide, in which all that the referee imports can be imported, and a view of its memory.
 * @param {Record<string, string>} env
 */
export async function pythonWithLibraries(env) {
  const [pyodide, ...loaded] = await Promise.all([
    python(["referee.zip", "libraries.zip", "networks.zip"], env),
    opencv(),
    networks(),
    jpeg(),
  ]);
  /** @type {Record<string, Library>} */
  const libraries = { opencv: loaded[0], networks: loaded[1], jpeg: loaded[2] };
  /** @returns {Uint8Array} */
  const heap = () => pyodide._module.HEAPU8; // a new one whenever it has grown
  /** @type {(() => Uint8Array)[]} */
  let held = [];
  /** @type {Hold} */
  const hold = (shape, type, read) => ({ held: held.push(read) - 1, shape, type });

  /** @type {(name: string, json: string) => string} */
  function call(name, json) {
    const [library, method] = name.split(".");
    const given = JSON.parse(json, (_, value) => (value?.address === undefined ? value : lent(heap, value)));
    // A network may be closed by the garbage collector, between another call and the collecting of its arrays.
    if (method !== "close") held = [];
    try {
      return JSON.stringify({ result: libraries[library][method](hold, ...given) ?? null });
    } catch (error) {
      return JSON.stringify({ error: error instanceof Error ? error.message : String(error) });
    }
  }

  /** @type {(index: number, address: number) => void} */
  const collect = (index, address) => heap().set(held[index](), address);

  pyodide.registerJsModule("referee_bridge", { call, collect });
  pyodide.pyimport("referee.app.adapters").install();
  return { pyodide, heap };
}
