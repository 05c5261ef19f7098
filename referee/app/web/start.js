// The site's first script: it checks the browser, installs the app on a first visit, and then starts the page.

import { startReferee } from "./client.js";
import { canInstall, download, install, installed, optionalFile, update } from "./install.js";

const RETRY_MS = 2000;
const NEEDED = ["WebAssembly", "Worker", "OffscreenCanvas", "DecompressionStream", "indexedDB", "caches"];

/**
 * @param {string} words
 * @param {number} [share]
 */
function show(words, share) {
  const cover = document.getElementById("installing") ?? document.body.appendChild(document.createElement("div"));
  cover.id = "installing";
  if (!cover.firstChild) cover.append(document.createElement("p"), document.createElement("progress"));
  const [sentence, bar] = cover.children;
  sentence.setAttribute("role", "status");
  if (sentence.textContent !== words) sentence.textContent = words;
  Object.assign(bar, { hidden: share === undefined, value: share ?? 0 });
}

/** Whether the app was installed. It tries until it is, unless there is no room. */
async function installFirst() {
  let done = 0;
  /** @param {number} share */
  function progress(share) {
    done = share;
    show("Fetching the referee. After this, it needs no network.", share);
  }
  progress(0);
  for (;;) {
    try {
      await install(await download(progress));
      return true;
    } catch (error) {
      if (error instanceof DOMException && error.name === "QuotaExceededError") return false;
      show("The download has stopped. I'll carry on as soon as I can reach the site.", done);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

async function start() {
  if (!isSecureContext) return show("A browser gives its camera only to an https:// address, and this is not one.");
  if (!(NEEDED.every((name) => name in globalThis) && navigator.locks)) {
    return show("This browser is too old to run the referee; update it, or try another.");
  }
  const isServed = navigator.serviceWorker?.controller && (await installed());
  if (!isServed && (await canInstall())) {
    // The page came from the network, and may be of another version than the cache's.
    if ((await installed()) || (await installFirst())) return location.reload();
    document.getElementById("installing")?.remove();
  }
  document.documentElement.classList.add("app");
  /** @type {typeof import("../../page/alone/main.js")} */
  const page = await import(new URL("../alone/main.js", import.meta.url).href);
  await page.start({ startReferee, install, installed, optionalFile, update });
}

start();
