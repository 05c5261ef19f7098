// Choosing what to watch, marking the corners by hand, and the settings.

import { $, element, order, post, tell, whenChanged } from "./link.js";
import { drawOverlay } from "./overlay.js";

const RULES = ["backtrack", "height", "line", "both_lines"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

let state = null;
let choosing = false;
let tapping = null;

async function listCameras() {
  const cameras = await (await fetch("cameras")).json();
  $("no-camera").hidden = cameras.length > 0;
  $("cameras").replaceChildren(
    ...cameras.map(({ number, name }) => {
      const button = element("button", "", name);
      button.ariaPressed = name === state.source?.name;
      button.onclick = () => order("camera", { number });
      return button;
    }),
  );
}

export function showSetup(next) {
  state = next;
  const { source, phone, picture } = state;
  const open = choosing || !source || source.ended;
  $("sources").hidden = !open;
  $("change-source").ariaExpanded = open;
  whenChanged("cameras", [open, source?.name], () => open && listCameras());
  $("use-phone").hidden = !phone;
  $("phone-hint").hidden = Boolean(phone);
  $("pairing").hidden = !phone?.chosen || (phone.heard && Boolean(picture));
  if (phone) {
    whenChanged("qr", phone.url, () => ($("qr").src = "qr"));
    $("phone-url").textContent = phone.url;
    $("phone-slow").hidden = !phone.slow || phone.heard;
  }
  $("tap-corners").hidden = !["aiming", "blind"].includes(state.status) && !tapping;
  if (picture) drawOverlay(state, tapping?.taps, tapping?.cursor);
}

function setTapping(on) {
  tapping = on ? { taps: [], cursor: [0.5, 0.5] } : null;
  $("frame").classList.toggle("tapping", on);
  $("frame").tabIndex = on ? 0 : -1;
  $("tap-corners").textContent = on ? "Stop tapping" : "Tap the corner X's";
  tell(on ? "With the mat empty, tap its four corner X's in order round it. Or aim with the arrow keys and press Enter." : "");
  if (on) $("frame").focus();
  showSetup(state);
}

function tap(point) {
  tapping.taps.push((tapping.cursor = point));
  if (tapping.taps.length < 4) return showSetup(state);
  const corners = tapping.taps.map((shares) => shares.map((share, n) => share * state.picture.size[n]));
  setTapping(false);
  order("corners", { corners });
}

function choose(wish) {
  choosing = false;
  return wish;
}

$("change-source").onclick = () => {
  choosing = !choosing;
  showSetup(state);
};
$("demo").onclick = () => choose(order("demo"));
$("use-phone").onclick = () => choose(order("phone"));
$("choose-recording").onclick = () => $("recording").click();
$("recording").onchange = async ({ target }) => {
  const [file] = target.files;
  if (file) await choose(post(`recording?name=${encodeURIComponent(file.name)}`, file));
  target.value = "";
};

$("tap-corners").onclick = () => setTapping(!tapping);
$("frame").onclick = ({ clientX, clientY }) => {
  const box = $("frame").getBoundingClientRect();
  if (tapping) tap([(clientX - box.left) / box.width, (clientY - box.top) / box.height]);
};
$("frame").onkeydown = (press) => {
  if (!tapping) return;
  if (press.key === "Enter") tap(tapping.cursor);
  if (press.key === "Escape") setTapping(false);
  if (!ARROWS[press.key]) return;
  press.preventDefault();
  tapping.cursor = tapping.cursor.map((share, n) => share + ARROWS[press.key][n] * (press.shiftKey ? 0.04 : 0.004));
  showSetup(state);
};

const fields = $("settings-form").elements;
$("open-settings").onclick = () => {
  const { names, rules, move_sound } = state.settings;
  ["A", "B"].forEach((player, n) => {
    fields[player].value = names[n];
    $(`label-${player}`).textContent = `Who plays ${state.players[player].colour}?`;
  });
  for (const rule of RULES) fields[rule].value = rules[rule];
  fields.move_sound.checked = move_sound;
  $("settings").showModal();
};
$("settings-form").onsubmit = () =>
  order("settings", {
    names: [fields.A.value, fields.B.value],
    rules: Object.fromEntries(RULES.map((rule) => [rule, fields[rule].value])),
    move_sound: fields.move_sound.checked,
  });
