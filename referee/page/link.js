// Talking to the referee. Every request that the page makes is made here.
// No poll is held for long, so any number of tabs can share the browser's connections.

import { save, sleep } from "./dom.js";
import { tell } from "./notices.js";

/** @import { Complain } from "./dom.js" */

/** @typedef {"refused" | "stopped" | "stuck" | "offline" | "unreachable" | "elsewhere" | "unstarted" | "broken"} Trouble */
/** @typedef {{ state?: Server.PageState, version?: string | null, trouble?: Trouble }} Polled */
/** @typedef {{ game?: string, opened?: string }} Which one in the library, or on the desk, or else on the screen */

const ANSWER_MS = 4000; // the referee answers within a second, news or not
const POLL_MS = 200;
const RETRY_MS = 700;
/** @type {Partial<Record<number, Trouble>>} */
const TROUBLES = { 403: "refused", 404: "refused", 410: "stopped", 503: "stuck" };
const NO_ANSWER = "The referee didn't answer.";

// Safari has it only from 16, which an iPhone 7 can't run.
AbortSignal.timeout ??= (ms) => {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
};

/**
 * The latest state, and why it may be out of date.
 * @type {{ state: Server.PageState | null, trouble: Trouble | null }}
 */
export const link = { state: null, trouble: null };
export const isApp = document.documentElement.classList.contains("app");
export const overNetwork = location.protocol === "https:" && !isApp;

/**
 * @typedef {{ [Command in keyof Sent.Commands]?: (details: Sent.Commands[Command]["details"], complain: Complain)
 *   => Promise<Sent.Commands[Command]["reply"] | null> }} OwnOrders those that the page carries out by itself
 */

/** The way to the referee: to a computer, unless alone/main.js puts the app's worker in its place. */
export const transport = {
  /** @type {(address: string, options?: RequestInit) => Promise<Response>} */
  fetch: (address, options) => fetch(address, options),
  poll,
  upload,
  /** @type {OwnOrders} */
  orders: {},
};

/** The state, unless it may be out of date. */
export const connectedState = () => (link.trouble ? null : link.state);

/** The state, for whatever can't be reached before there is one. */
export function latestState() {
  if (!link.state) throw new Error("The referee has sent no state yet.");
  return link.state;
}

/**
 * Returns the referee's answer, or null after passing its complaint on.
 * @template [Reply=object]
 * @param {string} address
 * @param {RequestInit} options
 * @param {Complain} complain
 * @returns {Promise<Reply | null>}
 */
export async function request(address, options, complain = tell) {
  try {
    const response = await transport.fetch(address, options);
    const answer = await response.json();
    if (response.ok) return answer;
    complain(answer.error);
  } catch {
    complain(NO_ANSWER);
  }
  return null;
}

/**
 * @template [Reply=object]
 * @param {string} address
 * @param {object} body
 * @param {Complain} complain
 * @returns {Promise<Reply | null>}
 */
export const post = (address, body, complain = tell) =>
  request(address, { method: "POST", body: JSON.stringify(body) }, complain);

/**
 * An order that names a `screen` is refused if another is being shown.
 * @template {keyof Sent.Commands} Command
 * @param {Command} command
 * @param {Sent.Commands[Command]["details"] & { screen?: string }} details
 * @param {Complain} complain
 * @returns {Promise<Sent.Commands[Command]["reply"] | null>}
 */
export const order = (command, { screen, ...details }, complain = tell) =>
  transport.orders[command]?.(/** @type {Sent.Commands[Command]["details"]} */ (details), complain) ??
  post(screen ? `do?screen=${screen}` : "do", { command, ...details }, complain);

/**
 * What ties an order to the game as it is on the screen.
 * @param {Server.PageState} state
 */
export const momentOf = ({ screen, moment }) => ({ screen, moment });

/**
 * @param {string} what
 * @param {Which} which
 * @param {Record<string, string>} more
 */
export const gameAddress = (what, which, more = {}) => `games/${what}?${new URLSearchParams({ ...which, ...more })}`;

/**
 * @param {string} address
 * @param {boolean} patient as it won't be asked for again
 */
export const fetchPicture = (address, patient = false) =>
  transport
    .fetch(address, { signal: patient ? null : AbortSignal.timeout(ANSWER_MS) })
    .then((response) => (response.status === 200 ? response.blob() : null))
    .catch(() => null);

/**
 * Returns a file under the name that the referee gives it, or null after passing its complaint on.
 * @param {string} address
 * @param {Complain} complain
 */
export async function fetchFile(address, complain) {
  try {
    const response = await transport.fetch(address);
    const name = response.headers.get("content-disposition")?.split("UTF-8''")[1];
    const type = response.headers.get("content-type")?.split(";")[0];
    if (name) return new File([await response.blob()], decodeURIComponent(name), { type });
    complain((await response.json()).error);
  } catch {
    complain(NO_ANSWER);
  }
  return null;
}

/**
 * @param {string} address
 * @param {Complain} complain
 */
export async function download(address, complain) {
  const file = await fetchFile(address, complain);
  if (file) save(file);
}

/**
 * @param {string} sender
 * @param {Blob | null} body
 */
export const postFrame = (sender, body) =>
  fetch(`frame?sender=${sender}`, { method: "POST", body, signal: AbortSignal.timeout(ANSWER_MS) });

/**
 * Returns what is in the file, or null if it is refused or aborted. `fetch` can't report progress.
 * @param {File} file
 * @param {(share: number) => void} progress
 * @param {AbortSignal} signal
 * @param {Complain} complain
 * @returns {Promise<Server.OpenedFile | null>}
 */
function upload(file, progress, signal, complain) {
  const request = new XMLHttpRequest();
  request.open("POST", `file?name=${encodeURIComponent(file.name)}`);
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => progress(total ? loaded / total : 1);
  request.upload.onload = () => progress(1);
  signal.onabort = () => request.abort();
  request.send(file);
  return new Promise((done) => {
    request.onloadend = () => {
      const isOpened = request.status === 200;
      if (!isOpened && !signal.aborted) complain(request.response?.error ?? `${file.name} didn't get through.`);
      done(isOpened ? request.response : null);
    };
  });
}

/** @returns {Trouble} */
function silence() {
  if (link.trouble === "stopped") return "stopped";
  if (!overNetwork) return "stopped";
  return navigator.onLine ? "unreachable" : "offline";
}

/**
 * @param {string} version
 * @returns {Promise<Polled>}
 */
async function poll(version) {
  const signal = AbortSignal.timeout(ANSWER_MS);
  try {
    // Chromium's cache would make each tab wait for another's request to the same address.
    const response = await fetch(`state?after=${version}`, { cache: "no-store", signal });
    if (!response.ok) return { trouble: TROUBLES[response.status] ?? "stuck" };
    if (response.status !== 200) return {};
    return { state: await response.json(), version: response.headers.get("state-version") };
  } catch {
    return { trouble: signal.aborted && !overNetwork ? "stuck" : silence() };
  }
}

/**
 * Calls `show` with the calls that are new, whenever `link` has changed. It never gives up.
 * @param {(calls: Server.Utterance[]) => void} show
 */
export async function listen(show) {
  let version = "";
  for (;;) {
    const pause = sleep(POLL_MS);
    const { state, trouble = null, version: latest } = await transport.poll(version);
    const before = link.state;
    const heard = before?.run === state?.run ? (before?.calls.at(-1)?.id ?? 0) : Infinity;
    // What was missed during trouble is on the screen, and is no longer news.
    const calls = state && !link.trouble ? state.calls.filter((call) => call.id > heard) : [];
    const changed = state || trouble !== link.trouble;
    link.state = state ?? before;
    link.trouble = trouble;
    version = latest ?? version;
    try {
      if (changed) show(calls);
    } catch (error) {
      reportError(error);
    }
    if (!state && !isApp) await (trouble ? sleep(RETRY_MS) : pause);
  }
}
