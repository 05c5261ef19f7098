// Talking to the referee. No request is held for long, so any number of tabs can share the browser's connections.

import "./browser.js";
import { $, sleep } from "./dom.js";
import { tell } from "./notices.js";

/** @import { Complain } from "./dom.js" */

/** @typedef {"refused" | "stopped" | "stuck" | "offline" | "unreachable"} Trouble */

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
export const overNetwork = location.protocol === "https:";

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
    const response = await fetch(address, options);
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
  post(screen ? `do?screen=${screen}` : "do", { command, ...details }, complain);

/**
 * What ties an order to the game as it is on the screen.
 * @param {Server.PageState} state
 */
export const momentOf = ({ screen, moment }) => ({ screen, moment });

/** @param {string} words */
const caption = (words) => $("upload").firstChild?.replaceWith(words);

/**
 * Returns the request, to abort. `done` gets a complaint, or "" for success. `fetch` can't report progress.
 * @param {File} file
 * @param {(share: number) => void} progress
 * @param {Complain} done
 */
export function upload(file, progress, done) {
  const request = new XMLHttpRequest();
  request.open("POST", `recording?name=${encodeURIComponent(file.name)}`);
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => progress(loaded / total);
  caption("Copying it");
  request.upload.onload = () => caption("Opening it. An HDR film takes several seconds.");
  request.onload = () => done(request.response?.error ?? "");
  request.onerror = () => done(`${file.name} didn't get through.`);
  request.send(file);
  return request;
}

/** @returns {Trouble} */
function silence() {
  if (link.trouble === "stopped") return "stopped";
  if (!overNetwork) return "stopped";
  return navigator.onLine ? "unreachable" : "offline";
}

/**
 * @param {string} version
 * @returns {Promise<{ state?: Server.PageState, version?: string | null, trouble?: Trouble }>}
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
    const { state, trouble = null, version: latest } = await poll(version);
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
    if (!state) await (trouble ? sleep(RETRY_MS) : pause);
  }
}
