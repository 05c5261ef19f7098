// Keeps the screen on: the players touch the mat, not the device.

/** @type {WakeLockSentinel | null} */
let lock = null;
let wanted = false;

// Safari grants the first request only within a tap. Returns whether the screen will stay on.
export async function stayAwake() {
  wanted = true;
  try {
    if (!lock || lock.released) lock = await navigator.wakeLock.request("screen");
    return true;
  } catch {
    return false;
  }
}

// The lock is lost whenever the page is hidden.
document.addEventListener("visibilitychange", () => wanted && !document.hidden && stayAwake());
