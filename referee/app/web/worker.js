// The worker that referees: it passes the page's frames and requests to worker/service.py. client.js is its other end.

import { pythonWithLibraries } from "./bridge.js";
import { HOME, lock, mount } from "./disk.js";
import { pixelsOf, writeBgr } from "./pixels.js";
import { searchWorker } from "./searches.js";

/** @import { Asked, Picture, Told } from "./client.js" */

const LOOK_AHEAD_S = 0.3;
const LOOK_AHEAD_STEP_S = 0.01;

/** @param {Told} message */
const tell = (message) => postMessage(message);

async function start() {
  await lock(() => tell({ kind: "waiting" }));
  const { pyodide, heap } = await pythonWithLibraries({ WALKABOUT_HOME: HOME });
  const persist = await mount(pyodide.FS);
  const searcher = searchWorker(
    (number, reply) => inTurn(() => searches.finish(number, reply)),
    (number, cause) => inTurn(() => searches.fail(number, cause)),
  );
  const service = pyodide.pyimport("referee.app.worker.service").Service(searcher);
  const { searches } = service;
  /** @type {Promise<unknown>} */
  let turns = Promise.resolve();

  /**
   * Does some work once all that came before is done. Its calls are stored before the page hears of them.
   * @template T
   * @param {() => T} work
   * @returns {Promise<T>}
   */
  function inTurn(work) {
    const done = turns.then(async () => {
      const result = work();
      const news = service.news();
      await persist();
      if (news) tell({ kind: "news", news });
      return result;
    });
    turns = done.catch(() => {});
    return done;
  }

  /**
   * A time before which no frame is wanted, so that the page needn't take one.
   * @param {string} screen
   * @param {number} t
   */
  function restUntil(screen, t) {
    let until = t;
    while (until < t + LOOK_AHEAD_S && !service.wants(screen, until + LOOK_AHEAD_STEP_S)) until += LOOK_AHEAD_STEP_S;
    return until;
  }

  /** @type {(screen: string, t: number, picture: Picture) => Promise<number>} */
  async function see(screen, t, picture) {
    const pixels = typeof picture === "string" ? picture : await pixelsOf(picture);
    return inTurn(() => {
      if (!service.wants(screen, t)) return restUntil(screen, t);
      if (typeof pixels === "string") {
        service.miss(t, pixels);
      } else {
        const fill = (/** @type {number} */ address) => writeBgr(pixels, heap().subarray(address));
        service.see(t, pixels.width, pixels.height, fill);
      }
      return restUntil(screen, t);
    });
  }

  /** @type {(method: string, address: string, body: ArrayBuffer) => Promise<object>} */
  async function answer(method, address, body) {
    await turns;
    const given = pyodide.toPy(body);
    const bytes = given.tobytes();
    const answered = await service.answer(method, address, bytes);
    const [status, headers, reply] = answered.toJs({ dict_converter: Object.fromEntries });
    for (const proxy of [given, bytes, answered]) proxy.destroy();
    return inTurn(() => ({ status, headers, body: reply }));
  }

  self.onmessage = async (/** @type {MessageEvent<Asked>} */ { data }) => {
    try {
      const result = await (data.kind === "frame"
        ? see(data.screen, data.t, data.picture)
        : answer(data.method, data.address, data.body));
      tell({ kind: "done", id: data.id, result });
    } catch (error) {
      tell({ kind: "done", id: data.id, fault: String(error) });
    }
  };
  await inTurn(() => {}); // for the first state
  tell({ kind: "ready" });
}

start().catch((error) => tell({ kind: "failed", fault: String(error) }));
