// Names, house rules and switches. Only what was changed here is sent.

import { $, openDialog, replace } from "./dom.js";
import { link, order } from "./link.js";
import { startChoosingSeats } from "./seats.js";
import { token } from "./tiles.js";

const fields = $("settings-form").elements;
const UNSEEN_YET = ["Moves first", "Moves second"];

export function openSettings() {
  const { preferences, moveSound, board } = link.state;
  const { names, rules } = preferences;
  const switches = { move_sound: moveSound, hints: preferences.hints };
  const players = { A: { rgb: names[0].colour }, B: { rgb: names[1].colour } };
  ["A", "B"].forEach((letter, n) => {
    fields[letter].value = names[n].text;
    replace(
      $(`colour-${letter}`),
      token(letter, { players, round: board.round }),
      names[n].colour ? names[n].called : UNSEEN_YET[n],
    );
  });
  for (const [name, value] of Object.entries(rules)) fields[name].value = value;
  for (const [name, on] of Object.entries(switches)) fields[name].checked = on;
  const complain = openDialog("settings");
  $("settings-form").onsubmit = async (submit) => {
    submit.preventDefault();
    const changed = (before, read) =>
      Object.fromEntries(
        Object.keys(before)
          .map((name) => [name, fields[name][read]])
          .filter(([name, value]) => value !== before[name]),
      );
    const typed = ["A", "B"].map((letter, n) => ({ text: fields[letter].value, colour: names[n].colour }));
    const renamed = typed.some(({ text }, n) => text !== names[n].text);
    const changes = { names: renamed ? typed : null, rules: changed(rules, "value"), ...changed(switches, "checked") };
    if (await order("settings", changes, complain)) $("settings").close();
  };
}

$("choose-seats").onclick = () => {
  $("settings").close();
  startChoosingSeats();
};
$("guess-seats").onclick = async () => (await order("seat", { seat: null })) && $("settings").close();
