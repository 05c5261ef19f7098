// The site's parts/, which the build writes.

const PARTS = new URL("../parts/", import.meta.url);

/** @param {string} name */
async function part(name) {
  const response = await nativeFetch(new URL(name, PARTS));
  if (!response.ok) throw new Error(`${name} is missing from the site`);
  return response;
}

const nativeFetch = fetch.bind(globalThis);
/** @type {Promise<{ packs: Record<string, string[]>, python: object }>} */
const index = part("index.json").then((response) => response.json());

/** @param {string} name */
export const script = (name) => import(new URL(name, PARTS).href);

/**
 * A large file, joined from its pieces and decompressed.
 * @param {string} name
 */
export async function unpacked(name) {
  const pieces = await Promise.all((await index).packs[name].map(async (piece) => (await part(piece)).blob()));
  const stream = new Blob(pieces).stream();
  const type = name.endsWith(".wasm") ? "application/wasm" : "application/zip";
  return new Response(stream.pipeThrough(new DecompressionStream("gzip")), { headers: { "content-type": type } });
}

/**
 * A library that Emscripten made.
 * @param {string} name
 * @param {object} settings
 * @returns {Promise<any>}
 */
export async function library(name, settings = {}) {
  const [{ default: create }, module] = await Promise.all([
    script(`${name}.js`),
    WebAssembly.compileStreaming(unpacked(`${name}.wasm`)),
  ]);
  return new Promise((resolve, reject) => {
    /** @type {(imports: WebAssembly.Imports, done: Function) => void} */
    const instantiateWasm = (imports, done) => {
      WebAssembly.instantiate(module, imports).then((instance) => done(instance, module), reject);
    };
    create({ ...settings, instantiateWasm }).then(resolve, reject);
  });
}

/**
 * Pyodide, with these archives among its packages.
 * @param {string[]} archives
 * @param {Record<string, string>} env
 * @returns {Promise<any>}
 */
export async function python(archives, env = {}) {
  const [{ loadPyodide }, { default: createPyodideModule }, { python: info }] = await Promise.all([
    script("pyodide.js"),
    script("pyodide.asm.js"),
    index,
  ]);
  // Pyodide fetches its two large files itself, and has no other way to be given them.
  globalThis.fetch = (address) => unpacked(String(address).slice(PARTS.href.length));
  const pyodide = await loadPyodide({
    indexURL: PARTS.href,
    packageBaseUrl: PARTS.href,
    lockFileContents: { info, packages: {} },
    createPyodideModule,
    env,
  });
  globalThis.fetch = nativeFetch;
  // Python's memory never shrinks, so the archives are opened from files.
  const unpack = pyodide.pyimport("shutil").unpack_archive;
  for (const name of archives) {
    const path = `/tmp/${name}`;
    pyodide.FS.writeFile(path, new Uint8Array(await (await unpacked(name)).arrayBuffer()), { canOwn: true });
    unpack(path, pyodide.runPython("__import__('site').getsitepackages()[0]"));
    pyodide.FS.unlink(path);
  }
  pyodide.pyimport("importlib").invalidate_caches();
  return pyodide;
}
