// The page's end of the worker that referees.

/** @typedef {VideoFrame | ImageBitmap | string} Picture or a sentence that says why there is none */
/**
 * @typedef {{ kind: "frame", screen: string, t: number, picture: Picture }
 *   | { kind: "request", method: string, address: string, body: ArrayBuffer }} Question
 * @typedef {Question & { id: number }} Asked
 * @typedef {{ kind: "waiting" | "ready" } | { kind: "failed", fault: string } | { kind: "news", news: string }
 *   | { kind: "done", id: number, result?: unknown, fault?: string }} Told
 */

/** @typedef {{ state: Server.PageState, events: object[] }} News the events are as `--json` prints them */
/** @typedef {Awaited<ReturnType<typeof startReferee>>} Referee */

/**
 * Resolves once the referee is ready. `onWait` is called if another tab has it; this one starts when that closes.
 * @param {{ onNews: (news: News) => void, onWait: () => void }} listeners
 */
export async function startReferee({ onNews, onWait }) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {Map<number, { resolve: (result: any) => void, reject: (error: Error) => void }>} */
  const awaited = new Map();
  let lastId = 0;
  let isBusy = false;
  let rest = { screen: "", until: 0 };

  await new Promise((resolve, reject) => {
    /** @param {string} cause */
    const fail = (cause) => {
      worker.terminate();
      reject(new Error(cause));
    };
    worker.onerror = (event) => fail(event.message ?? "The worker didn't start.");
    worker.onmessage = (/** @type {MessageEvent<Told>} */ { data }) => {
      if (data.kind === "ready") resolve(undefined);
      if (data.kind === "failed") fail(data.fault);
      if (data.kind === "waiting") onWait();
      if (data.kind === "news") onNews(JSON.parse(data.news));
      if (data.kind === "done") {
        if (data.fault) awaited.get(data.id)?.reject(new Error(data.fault));
        else awaited.get(data.id)?.resolve(data.result);
        awaited.delete(data.id);
      }
    };
  });
  worker.onerror = null;
  navigator.storage?.persist?.(); // or the browser may clear the games

  /** @type {(question: Question, transfer: Transferable[]) => Promise<any>} */
  const ask = (question, transfer) =>
    new Promise((resolve, reject) => {
      awaited.set(++lastId, { resolve, reject });
      worker.postMessage({ ...question, id: lastId }, transfer);
    });

  return {
    /**
     * Offers a screen's frame at `t` seconds, on a clock that never goes back for that screen. Resolves once it has been
     * refereed, or at once with false if it is dropped, as another is under way or none is due. It is taken only if sent.
     * @param {string} screen
     * @param {number} t
     * @param {() => Picture | Promise<Picture>} take
     */
    async offer(screen, t, take) {
      if (isBusy || (screen === rest.screen && t <= rest.until)) return false;
      isBusy = true;
      try {
        const picture = await take();
        const transfer = typeof picture === "string" ? [] : [picture];
        rest = { screen, until: await ask({ kind: "frame", screen, t, picture }, transfer) };
        return true;
      } finally {
        isBusy = false;
      }
    },

    /**
     * As `fetch`, with the worker in the server's place.
     * @param {string} address
     * @param {RequestInit} options
     */
    async fetch(address, { method = "GET", body } = {}) {
      const bytes = await new Response(body).arrayBuffer();
      const answer = await ask({ kind: "request", method, address, body: bytes }, [bytes]);
      return new Response(answer.body.length ? answer.body : null, answer);
    },
  };
}
