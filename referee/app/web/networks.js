// ONNX Runtime, for adapters/networks.py. Its JavaScript API is asynchronous, so this calls its C functions.

import { library } from "./parts.js";

/** @import { Lent, Library } from "./bridge.js" */

const ALL_OPTIMISATIONS = 99;
const ERRORS_ONLY = 3;
const FLOAT = 1;
const ON_CPU = 1;
const WORD_BYTES = 4;

/** @returns {Promise<Library>} */
export async function networks() {
  const ort = await library("onnxruntime", { numThreads: 1 });
  /** @type {Map<number, number>} the address of each session's output's name */
  const outputNames = new Map();

  /** @type {(address: number, count: number) => number[]} */
  const read = (address, count) => [...ort.HEAPU32.subarray(address / WORD_BYTES, address / WORD_BYTES + count)];

  /**
   * Numbers on the stack, until `scoped` ends.
   * @param {number[]} numbers
   */
  function words(numbers) {
    const address = ort.stackAlloc(numbers.length * WORD_BYTES);
    ort.HEAPU32.set(numbers, address / WORD_BYTES);
    return address;
  }

  /** @param {string} name */
  function text(name) {
    const bytes = ort.lengthBytesUTF8(name) + 1;
    const address = ort.stackAlloc(bytes);
    ort.stringToUTF8(name, address, bytes);
    return address;
  }

  /** @param {unknown} succeeded */
  function check(succeeded) {
    if (succeeded) return;
    const error = words([0, 0]);
    ort._OrtGetLastError(error, error + WORD_BYTES);
    throw new Error(ort.UTF8ToString(read(error, 2)[1]));
  }

  /** @type {<T>(work: (later: (release: () => void) => void) => T) => T} */
  function scoped(work) {
    const stack = ort.stackSave();
    /** @type {(() => void)[]} */
    const releases = [];
    try {
      return work((release) => releases.unshift(release));
    } finally {
      for (const release of releases) release();
      ort.stackRestore(stack);
    }
  }

  /** @type {(array: Lent, later: (release: () => void) => void) => number} */
  function copied(array, later) {
    const address = ort._malloc(array.bytes);
    if (!address) throw new Error("out of memory");
    later(() => ort._free(address));
    array.copyTo(ort.HEAPU8.subarray(address));
    return address;
  }

  check(ort._OrtInit(1, ERRORS_ONLY) === 0);
  const options = ort._OrtCreateSessionOptions(ALL_OPTIMISATIONS, false, false, 0, false, 0, 0, ERRORS_ONLY, 0, 0);
  const runOptions = ort._OrtCreateRunOptions(ERRORS_ONLY, 0, false, 0);

  return {
    open: (_, onnx) =>
      scoped((later) => {
        const session = ort._OrtCreateSession(copied(onnx, later), onnx.bytes, options);
        check(session);
        const found = words([0, 0]);
        check(ort._OrtGetInputOutputCount(session, found, found + WORD_BYTES) === 0);
        const [inputCount] = read(found, 1);
        check(ort._OrtGetInputOutputMetadata(session, inputCount, found, found + WORD_BYTES) === 0);
        const [name, metadata] = read(found, 2);
        ort._OrtFree(metadata);
        outputNames.set(session, name);
        return session;
      }),

    run: (hold, session, /** @type {Record<string, Lent>} */ inputs) =>
      scoped((later) => {
        const tensors = Object.values(inputs).map((array) => {
          const { bytes, shape } = array;
          const tensor = ort._OrtCreateTensor(FLOAT, copied(array, later), bytes, words(shape), shape.length, ON_CPU);
          check(tensor);
          later(() => ort._OrtReleaseTensor(tensor));
          return tensor;
        });
        const names = words(Object.keys(inputs).map(text));
        const outputName = words([outputNames.get(session) ?? 0]);
        const outputs = words([0]);
        check(ort._OrtRun(session, names, words(tensors), tensors.length, outputName, 1, outputs, runOptions) === 0);
        const [output] = read(outputs, 1);
        later(() => ort._OrtReleaseTensor(output));
        const found = words([0, 0, 0, 0]);
        check(ort._OrtGetTensorData(output, ...[0, 1, 2, 3].map((index) => found + index * WORD_BYTES)) === 0);
        const [, data, sides, rank] = read(found, 4);
        const shape = read(sides, rank);
        ort._OrtFree(sides);
        const bytes = ort.HEAPU8.slice(data, data + shape.reduce((product, side) => product * side, WORD_BYTES));
        return hold(shape, "float32", () => bytes);
      }),

    close(_, session) {
      ort._OrtFree(outputNames.get(session));
      ort._OrtReleaseSession(session);
      outputNames.delete(session);
    },
  };
}
