// What is heard, and when: tones, speech, and words for screen readers.
// Browsers allow no sound until the page has been touched.

import { aimingWords, bannerWords } from "./banner.js";
import { $, element, label } from "./dom.js";
import { link } from "./link.js";
import { hush, speak } from "./speech.js";

/** @import { Line } from "./speech.js" */

/** @type {Record<string, number[]>} */
const TUNES = {
  illegal: [311, 233, 311, 233],
  win: [523, 659, 784, 1047],
  draw: [523, 523],
  restored: [523, 784],
  repair: [659],
  move: [660],
};
const AFTERTHOUGHTS = ["review", "warning", "new-game"];
const AIM_STEADY_MS = 1500;
const TROUBLE_STEADY_MS = 3000;
const LINES_READ = 5;

/** @type {AudioContext | null} */
let audio = null;
let muted = false;

/**
 * It cuts short whatever is being said, unless it is to `wait` for that. Only what is `urgent` goes before a rule.
 * @param {Line[]} lines
 */
function say(lines, { wait = false, urgent = false } = {}) {
  if (!audio) return;
  const owed = wait ? [] : hush();
  speak(urgent ? [...lines, ...owed] : [...owed, ...lines]);
}

// iOS interrupts it for a phone call, and may leave it so.
const wake = () => audio && audio.state !== "running" && audio.resume().catch(() => {});

/**
 * It must be called within a tap or a key press.
 * @param {boolean} on
 */
function setSound(on) {
  audio?.close();
  hush();
  const { audioSession } = /** @type {{ audioSession?: { type: string } }} */ (navigator); // only Safari has it
  if (audioSession) audioSession.type = on ? "playback" : "auto"; // or the silent switch mutes it
  audio = on ? new AudioContext() : null;
  if (on) window.speechSynthesis?.speak(new SpeechSynthesisUtterance("")); // iOS lets later words through after this
  $("sound").ariaPressed = `${on}`;
  label($("sound"), on ? "sound" : "mute", on ? "Sound is on" : "Turn sound on");
}

/**
 * @param {number[]} notes
 * @param {boolean} urgent
 */
function play(notes, urgent) {
  if (!audio) return;
  wake();
  for (const [n, pitch] of notes.entries()) {
    const at = audio.currentTime + 0.14 * n;
    const tone = new OscillatorNode(audio, { frequency: pitch, type: urgent ? "square" : "sine" });
    const level = new GainNode(audio);
    level.gain.setValueAtTime(0.25, at);
    level.gain.exponentialRampToValueAtTime(0.01, at + 0.2);
    tone.connect(level).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 0.2);
  }
}

/** @param {string} text */
function readOut(text, urgent = false) {
  const region = $(urgent ? "read-now" : "read-soon");
  region.append(element("p", {}, text));
  if (region.children.length > LINES_READ) region.firstChild?.remove();
}

/** @param {string} text */
function sayAndReadOut(text) {
  readOut(text);
  say([{ text }]);
}

/**
 * Returns a function that says its words once they have held for a while, and not the same words twice running.
 * @param {number} ms
 * @returns {(text: string) => void}
 */
function whenSteady(ms) {
  let waiting = "";
  let said = "";
  let timer = 0;
  return (text) => {
    if (text === waiting) return;
    waiting = text;
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (text && text !== said) sayAndReadOut(text);
      said = text;
    }, ms);
  };
}

const [sayAim, sayTrouble] = [whenSteady(AIM_STEADY_MS), whenSteady(TROUBLE_STEADY_MS)];

/** @param {Server.Utterance[]} calls */
export function announce(calls) {
  sayTrouble(link.trouble ? bannerWords().title : "");
  if (!link.state) return;
  const { picture, source, status, moveSound } = link.state;
  // A laptop that is tilted at the mat hides its own screen.
  const aimed =
    picture?.marks && source?.live && !status.hasMoves && status.kind === "playing" && !link.state.gamesPlayed;
  sayAim(
    aimed
      ? `I can see the mat. ${aimingWords(link.state) || "Start when you like."}`
      : picture?.marks
        ? ""
        : aimingWords(link.state),
  );
  const urgent = calls.some(({ event }) => event === "illegal");
  if (calls.length) readOut(calls.map(({ words }) => words).join(" "), urgent);
  const tune = calls.findLast(({ event }) => TUNES[event] && (event !== "move" || moveSound));
  if (tune) play(TUNES[tune.event], tune.event === "illegal");
  const heard = calls.filter(({ spoken }) => spoken);
  const lines = heard.map(({ event, spoken }) => ({ text: spoken, kept: event === "lesson" }));
  if (lines.length) say(lines, { wait: heard.every(({ event }) => AFTERTHOUGHTS.includes(event)), urgent });
}

export function sayAgain() {
  const { lead, title, detail } = bannerWords();
  const spoken = link.trouble ? "" : link.state?.status.spoken;
  const text = spoken || [lead, title, detail].filter(Boolean).join(" ");
  readOut(text);
  recite([{ text }], true);
}

/**
 * Says at once what the players have asked for. If they `asked` to hear it, that turns the sound on.
 * @param {Line[]} lines
 * @param {boolean} asked
 */
export function recite(lines, asked) {
  if (asked && !audio) setSound(true);
  say(lines, { urgent: true });
}

/**
 * The first touch anywhere turns the sound on, unless it has been turned off.
 * @param {Event} event
 */
function touched({ target }) {
  const onSoundButton = target instanceof Node && $("sound").contains(target);
  if (!audio && !muted && !onSoundButton) setSound(true);
  wake();
}

for (const kind of ["click", "keydown"]) addEventListener(kind, touched, { capture: true });
document.addEventListener("visibilitychange", wake);
$("sound").onclick = () => {
  muted = Boolean(audio);
  setSound(!audio);
};
