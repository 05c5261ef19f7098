// Serves the installed version from the cache. app/install.js fills that, and says which version is installed.
// A browser replaces this file when it likes, so it knows nothing of any one version.

/** @type {any} */
const worker = self;
const ROOT = new URL("./", location.href).href;
const CACHE = `walkabout-app ${ROOT}`;

/** @param {Request} request */
async function served(request) {
  const cache = await caches.open(CACHE);
  const installed = await (await cache.match(`${ROOT}installed`))?.json();
  const name = new URL(request.url).pathname.slice(new URL(ROOT).pathname.length) || "index.html";
  const file = installed?.files[name];
  const cached = file && (await cache.match(`${ROOT}${name}?sha256=${file.sha256}`));
  return cached ?? fetch(request);
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  const isDownload = new URL(request.url).searchParams.has("sha256");
  if (request.method === "GET" && request.url.startsWith(ROOT) && !isDownload) event.respondWith(served(request));
});
