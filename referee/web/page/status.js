// The banner, and the aiming checks under the picture.

import { $, element, whenChanged } from "./link.js";

const LOOKS = {
  idle: ["○", "Ready when you are"],
  pairing: ["◎", "Waiting for the phone"],
  aiming: ["◎", "Looking for the mat"],
  watching: ["●", "Watching"],
  hand: ["…", "Hand over the mat"],
  pending: ["…", "Waiting"],
  blind: ["?", "I can't see"],
  foul: ["!", "Foul"],
  won: ["★", "Won"],
  drawn: ["=", "Drawn"],
  paused: ["‖", "Paused"],
  ended: ["■", "The recording has ended"],
  offline: ["?", "Not connected"],
};

function statusOf(state) {
  if (!state) return ["offline", "The referee has stopped. Your game is saved; start the referee again to resume it."];
  if (!state.source) return ["idle", "Choose a camera, or watch the demo."];
  if (state.phone?.chosen && !state.phone.heard) return ["pairing", "Scan the code, then start the camera on the phone."];
  if (state.source.ended && !["won", "drawn", "foul"].includes(state.status)) return ["ended", "Choose what to watch next."];
  return [state.status, state.message];
}

export function showStatus(state) {
  const [status, message] = statusOf(state);
  whenChanged("status", [status, message], () => {
    $("status").dataset.status = status;
    [$("sign").textContent, $("headline").textContent] = LOOKS[status];
    $("message").textContent = message;
  });
  $("allow").hidden = !state?.canAllow;
}

export function showAim({ picture, status }) {
  $("aim").hidden = status === "blind";
  const found = picture.marks?.length ?? picture.glimpsed.length;
  const checks = [[`${found} of 9 X's`, found === 9]];
  for (const [name, advice] of Object.entries(picture.aim ?? {})) checks.push([advice || name, !advice]);
  whenChanged("aim", checks, () =>
    $("aim").replaceChildren(...checks.map(([text, good]) => element("li", good ? "" : "poor", `${good ? "✓" : "✗"} ${text}`))),
  );
}
