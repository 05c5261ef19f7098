// The referee's files. Python works on them in memory, and `persist` copies the changes to IndexedDB, all or none.
//
// That comes too late to refuse the write that fills the storage. So some room is held in reserve: when it has to be
// given up, that write is still kept, and later ones are refused as a full disk would, until there is room again.

export const HOME = "/walkabout-referee"; // also the database's name, and the lock's

const NO_SPACE = 51; // Emscripten's ENOSPC
const RESERVE = "walkabout-reserve";
const RESERVE_BYTES = 2 ** 20; // many times a call's record, picture and set
const RANDOM_BYTES = 2 ** 16; // the most that can be had at once
const RETRY_MS = 4000;
const RELOAD_MS = 1500; // for which the worker of a page that was reloaded may linger

/**
 * Waits until no other tab has the files, and keeps them for as long as this worker lives.
 * @param {() => void} onWait
 * @returns {Promise<void>}
 */
export function lock(onWait) {
  const timer = setTimeout(onWait, RELOAD_MS);
  return new Promise((resolve, reject) => {
    const hold = () => {
      clearTimeout(timer);
      resolve();
      return new Promise(() => {});
    };
    navigator.locks.request(HOME, hold).catch(reject);
  });
}

/** Whether the reserve is there, or could be made. It is random, as storage may be compressed. */
async function reserved() {
  try {
    const cache = await caches.open(RESERVE);
    if (await cache.match(RESERVE)) return true;
    const noise = () => crypto.getRandomValues(new Uint8Array(RANDOM_BYTES));
    await cache.put(RESERVE, new Response(new Blob(Array.from({ length: RESERVE_BYTES / RANDOM_BYTES }, noise))));
    return true;
  } catch {
    return false;
  }
}

async function release() {
  try {
    await (await caches.open(RESERVE)).delete(RESERVE);
  } catch {
    // There is then none to give up.
  }
}

/**
 * Loads the stored files. The lock must be held.
 * @param {any} FS Emscripten's file system
 */
export async function mount(FS) {
  const { IDBFS, MEMFS } = FS.filesystems;
  /** @type {(load: boolean) => Promise<unknown>} an error, if any */
  const sync = (load) => new Promise((resolve) => FS.syncfs(load, resolve));
  FS.mkdirTree(HOME);
  FS.mount(IDBFS, {}, HOME);
  const unreadable = await sync(true);
  if (unreadable) throw unreadable; // or the next `persist` would take the games for deleted

  let isFull = !(await reserved());
  let isChanged = false;
  let retryAt = 0;
  /** @param {any} node */
  const isStored = (node) => node.mount.mountpoint === HOME;

  // Every file is written to a draft, synced, and renamed.
  MEMFS.ops_table.file.stream.fsync = (/** @type {any} */ { node }) => (isFull && isStored(node) ? NO_SPACE : 0);
  for (const name of ["rename", "unlink", "rmdir"]) {
    const operation = MEMFS.ops_table.dir.node[name];
    MEMFS.ops_table.dir.node[name] = (/** @type {any} */ node, /** @type {any[]} */ ...rest) => {
      isChanged ||= isStored(node);
      return operation(node, ...rest);
    };
  }

  async function saved() {
    if (!(await sync(false))) return true;
    IDBFS.quit(); // Safari drops the connection of a tab in the background
    return !(await sync(false));
  }

  /** Resolves once the changes are stored, or can't be. */
  return async function persist() {
    if (isFull ? performance.now() < retryAt && !isChanged : !isChanged) return;
    isChanged = false;
    if (await saved()) {
      isFull &&= !(await reserved());
    } else {
      isFull = true;
      await release();
      await saved();
    }
    retryAt = performance.now() + RETRY_MS;
  };
}
