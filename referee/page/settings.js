// Names, house rules and switches. Only what was changed here is sent.

import { $, openDialog, replace } from "./dom.js";
import { latestState, order } from "./link.js";
import { startChoosingSeats } from "./seats.js";
import { PLAYERS, token } from "./tiles.js";

const fields = $("settings-form").elements;
const UNSEEN_YET = ["Moves first", "Moves second"];

/** @type {(box: HTMLInputElement, before: boolean) => boolean | null} */
const ifChanged = ({ checked }, before) => (checked === before ? null : checked);

export function openSettings() {
  const { preferences, moveSound, board } = latestState();
  const { names, rules, hints } = preferences;
  const ruleNames = /** @type {(keyof Server.Rules)[]} */ (Object.keys(rules));
  const players = { A: { rgb: names[0].colour }, B: { rgb: names[1].colour } };
  for (const [n, letter] of PLAYERS.entries()) {
    fields[letter].value = names[n].text;
    replace(
      $(`colour-${letter}`),
      token(letter, { players, round: board.round }),
      names[n].colour ? names[n].called : UNSEEN_YET[n],
    );
  }
  for (const rule of ruleNames) fields[rule].value = rules[rule];
  fields.move_sound.checked = moveSound;
  fields.hints.checked = hints;
  const complain = openDialog("settings");
  $("settings-form").onsubmit = async (submit) => {
    submit.preventDefault();
    const [a, b] = PLAYERS.map(
      (letter, n) => /** @satisfies {Sent.Name} */ ({ text: fields[letter].value, colour: names[n].colour }),
    );
    const renamed = a.text !== names[0].text || b.text !== names[1].text;
    const changedRules = ruleNames.filter((rule) => fields[rule].value !== rules[rule]);
    const saved = await order(
      "settings",
      {
        names: renamed ? [a, b] : null,
        rules: Object.fromEntries(changedRules.map((rule) => [rule, fields[rule].value])),
        move_sound: ifChanged(fields.move_sound, moveSound),
        hints: ifChanged(fields.hints, hints),
      },
      complain,
    );
    if (saved) $("settings").close();
  };
}

$("choose-seats").onclick = () => {
  $("settings").close();
  startChoosingSeats();
};
$("guess-seats").onclick = async () => (await order("seat", { seat: null })) && $("settings").close();
