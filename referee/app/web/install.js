// Keeping the site for use offline. Files are cached by their hashes, so two versions can lie side by side; one entry
// says which is installed, and service-worker.js serves only that.

/** @typedef {{ sha256: string, bytes: number, optional: boolean }} Listed */
/** @typedef {{ version: string, files: Record<string, Listed> }} Release */

const ROOT = new URL("../", import.meta.url).href;
const CACHE = `walkabout-app ${ROOT}`;
const INSTALLED = `${ROOT}installed`;
const AT_ONCE = 4;

/** @type {(name: string, file: Listed) => string} */
const keyOf = (name, { sha256 }) => `${ROOT}${name}?sha256=${sha256}`;

/** @returns {Promise<Release | undefined>} */
export const installed = async () => (await (await caches.open(CACHE)).match(INSTALLED))?.json();

/** @param {string} address */
async function fetched(address) {
  const response = await fetch(address, { cache: "no-store" });
  if (!response.ok) throw new Error(`${address} gave status ${response.status}.`);
  return response;
}

/**
 * Fetches a file, and keeps it if it is the one that is listed.
 * @type {(cache: Cache, name: string, file: Listed) => Promise<void>}
 */
async function keep(cache, name, file) {
  const response = await fetched(keyOf(name, file));
  const data = await response.arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", data));
  if (Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") !== file.sha256) {
    throw new Error(`${name} is not the file that the site lists.`);
  }
  const headers = { "content-type": response.headers.get("content-type") ?? "" };
  await cache.put(keyOf(name, file), new Response(data, { headers }));
}

/**
 * Fetches whatever is missing of the site's latest version, and returns that. If it throws, what came is kept.
 * @param {(share: number) => void} progress
 */
export async function download(progress = () => {}) {
  /** @type {Release} */
  const release = await (await fetched(`${ROOT}release.json`)).json();
  const cache = await caches.open(CACHE);
  const kept = new Set((await cache.keys()).map((request) => request.url));
  const needed = Object.entries(release.files).filter(([, file]) => !file.optional);
  const missing = needed.filter(([name, file]) => !kept.has(keyOf(name, file)));
  /** @param {[string, Listed][]} files */
  const bytesOf = (files) => files.reduce((sum, [, file]) => sum + file.bytes, 0);
  let bytesLeft = bytesOf(missing);
  const report = () => progress(1 - bytesLeft / bytesOf(needed));
  report();
  async function fetchInTurn() {
    for (let next = missing.pop(); next; next = missing.pop()) {
      await keep(cache, ...next);
      bytesLeft -= next[1].bytes;
      report();
    }
  }
  for (const outcome of await Promise.allSettled(Array.from({ length: AT_ONCE }, fetchInTurn))) {
    if (outcome.status === "rejected") throw outcome.reason;
  }
  return release;
}

/**
 * Makes a version that `download` returned the one that is served, and drops any other. Reload the page next.
 * @param {Release} release
 */
export async function install(release) {
  const cache = await caches.open(CACHE);
  await cache.put(INSTALLED, new Response(JSON.stringify(release)));
  const keys = new Set([INSTALLED, ...Object.entries(release.files).map(([name, file]) => keyOf(name, file))]);
  await Promise.all((await cache.keys()).filter(({ url }) => !keys.has(url)).map((request) => cache.delete(request)));
}

/** A newer version, whole and ready for `install`; or null if there is none, or it can't be had now. */
export async function update() {
  try {
    const current = await installed();
    const latest = current && (await download());
    return latest && latest.version !== current.version ? latest : null;
  } catch {
    return null;
  }
}

/**
 * A file that is not part of the first download, such as the demo. Once fetched, it too is there offline.
 * @param {string} name
 */
export async function optionalFile(name) {
  const file = (await installed())?.files[name];
  const cache = await caches.open(CACHE);
  if (file && !(await cache.match(keyOf(name, file)))) await keep(cache, name, file);
  return (await fetched(ROOT + name)).blob();
}

/** Whether the site can be kept. It can't in some private windows, or from a host with a self-signed certificate. */
export async function canInstall() {
  try {
    await navigator.serviceWorker.register(`${ROOT}service-worker.js`);
    await navigator.serviceWorker.ready;
    return true;
  } catch {
    return false;
  }
}
