// Send to a friend: a game as one web page. It is made first, as a browser shares only within a moment of a tap.

import { $, openDialog, save } from "./dom.js";
import { fetchFile, gameAddress } from "./link.js";

/** @import { Which } from "./link.js" */

/** @type {object} */
let latest;

/** @param {Which} which */
export async function sendToFriend(which) {
  const mine = {};
  latest = mine;
  $("send-wait").hidden = false;
  $("send-share").hidden = $("send-save").disabled = true;
  const complain = openDialog("send");
  const file = await fetchFile(gameAddress("export", which), (text) => mine === latest && complain(text));
  if (mine !== latest) return;
  $("send-wait").hidden = true;
  if (!file) return;
  const files = [file];
  const canShare = Boolean(navigator.canShare?.({ files }));
  $("send-share").hidden = !canShare;
  $("send-save").disabled = false;
  $("send-save").classList.toggle("main", !canShare);
  $("send-save").onclick = () => {
    save(file);
    $("send").close();
  };
  $("send-share").onclick = () =>
    navigator.share({ files }).then(
      () => $("send").close(),
      ({ name }) => name === "AbortError" || complain("The browser wouldn't share it. Save the page, and attach it."),
    );
}
