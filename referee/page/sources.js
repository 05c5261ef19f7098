// Choosing what to watch.

import { markCorners } from "./corners.js";
import { $, button, element, icon, label, openDialog, replace, sleep, whenChanged } from "./dom.js";
import { link, order, overNetwork, post } from "./link.js";
import { offerToOpen } from "./opening.js";
import { isFilming, isPhone, startFilming } from "./phone.js";

/** @import { Complain } from "./dom.js" */

const REFRESH_MS = 1500;

/** @type {Complain} */
let complain = () => {};
let listing = false;

/** @param {() => Promise<object | null>} asking */
async function closeAfter(asking) {
  complain("");
  $("sources").ariaBusy = "true";
  if (await asking()) $("sources").close();
  $("sources").ariaBusy = "false";
}

/**
 * @template {keyof Sent.Commands} Command
 * @param {Command} command
 * @param {Sent.Commands[Command]["details"]} details
 */
const choose = (command, details) => closeAfter(() => order(command, details, complain));

/** @param {string} address */
const connect = (address) => closeAfter(() => post("stream", { address }, complain));

async function keepCamerasListed() {
  for (listing = true; $("sources").open; await sleep(REFRESH_MS)) {
    const cameras = (await order("cameras", {}, () => {}))?.cameras;
    const current = link.state?.source?.camera;
    if (!cameras) continue;
    $("no-camera").hidden = cameras.length > 0;
    whenChanged("cameras", [cameras, current], () => {
      /** @param {Server.CameraRow} camera */
      const choice = ({ identity, name }) =>
        button([icon("camera"), name], () => choose("camera", { identity }), {
          "aria-pressed": `${identity === current}`,
          "data-key": identity,
        });
      replace($("cameras"), cameras.map(choice));
    });
  }
  listing = false;
}

/** @param {string} address */
function earlierStream(address) {
  // It goes through the field, so that a password can be put back in if it turns out to need one.
  const use = () => {
    $("address").value = address;
    connect(address);
  };
  const forget = () => order("forget-stream", { address }, complain);
  return element(
    "li",
    {},
    button(address, use),
    button(icon("close"), forget, { class: "plain", "aria-label": `Forget ${address}` }),
  );
}

export function chooseSource() {
  complain = openDialog("sources");
  if (!listing) keepCamerasListed();
}

/** @param {Server.PageState} state */
export function showSources({ source, phone, picture, streams, status }) {
  const [during, after] = status.kind === "film" ? ["Reading", "Read"] : ["Playing", "Played"];
  const doing = source?.live ? "Watching" : source?.ended ? after : source?.paused ? "Paused in" : during;
  label(
    $("source"),
    source?.live === false ? "film" : "camera",
    link.trouble ? "Not connected" : source ? `${doing} ${source.name}` : "Choose a camera",
  );
  $("use-phone").hidden = !phone || isFilming();
  label($("use-phone"), "phone", isPhone ? "This phone's camera" : "A phone");
  $("unpair").hidden = !phone || overNetwork;
  $("phone-hint").hidden = Boolean(phone);
  $("mark-corners").disabled = !picture || status.kind === "film";
  $("find-mat").hidden = !picture || Boolean(picture.marks) || !source?.live || Boolean(link.trouble);
  whenChanged("streams", streams, () => replace($("streams"), streams.map(earlierStream)));
}

$("sources").onclose = () => {
  $("address").value = "";
};
$("stream-form").onsubmit = (submit) => {
  submit.preventDefault();
  connect($("address").value);
};
$("use-phone").onclick = () => {
  if (!isPhone) return choose("phone", {});
  $("sources").close();
  startFilming();
};
$("unpair").onclick = async () => {
  /** @type {Server.NewAddress | null} */
  const answer = await post("unpair", {}, complain);
  if (answer) location.replace(answer.page);
};
$("mark-corners").onclick = $("find-mat").onclick = () => {
  $("sources").close();
  markCorners();
};
$("demo").onclick = () => choose("demo", {});
$("choose-recording").onclick = () => {
  $("sources").close();
  offerToOpen();
};
