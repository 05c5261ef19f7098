// The second worker, for worker/searches.py. It runs one search at a time, and exists only while searches are wanted.

const IDLE_MS = 120_000; // longer than a turn, so that the opponent seldom waits for Python to start

/**
 * @param {(number: number, reply: string) => void} finish
 * @param {(number: number, cause: string) => void} fail
 */
export function searchWorker(finish, fail) {
  /** @type {Map<number, string>} in order, and with the one that is running */
  const jobs = new Map();
  /** @type {Worker | null} */
  let worker = null;
  let isReady = false;
  /** @type {number | null} */
  let running = null;
  let idle = 0;

  function stop() {
    worker?.terminate();
    worker = null;
    isReady = false;
    running = null;
  }

  /** @param {string} cause */
  function crashed(cause) {
    const lost = [...jobs.keys()];
    jobs.clear();
    stop();
    for (const number of lost) fail(number, cause);
  }

  function launch() {
    const launched = new Worker(new URL("search-worker.js", import.meta.url), { type: "module" });
    launched.onerror = (event) => {
      event.preventDefault();
      crashed(event.message ?? "it didn't start");
    };
    launched.onmessage = ({ data }) => {
      if (data.fault) return crashed(data.fault);
      const number = running;
      isReady = true;
      running = null;
      if (number !== null && jobs.delete(number)) finish(number, data.reply);
      next();
    };
    return launched;
  }

  function next() {
    clearTimeout(idle);
    const [first] = jobs;
    if (!first) {
      idle = setTimeout(stop, IDLE_MS);
      return;
    }
    worker ??= launch();
    if (isReady && running === null) {
      running = first[0];
      worker.postMessage(first[1]);
    }
  }

  return {
    /** @type {(number: number, job: string) => void} */
    start(number, job) {
      jobs.set(number, job);
      next();
    },
    /** @param {number} number */
    cancel(number) {
      jobs.delete(number);
      if (number === running) stop(); // with no shared memory, nothing else interrupts it
      next();
    },
  };
}
