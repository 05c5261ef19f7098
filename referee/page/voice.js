// Sounds, speech and words for screen readers. Browsers allow no sound until the page has been touched.

import { aimingWords, bannerWords } from "./banner.js";
import { $, element, label } from "./dom.js";
import { link } from "./link.js";
import { tell } from "./notices.js";

/** @type {Record<string, number[]>} */
const TUNES = {
  illegal: [311, 233, 311, 233],
  win: [523, 659, 784, 1047],
  draw: [523, 523],
  restored: [523, 784],
  repair: [659],
  move: [660],
};
const UNSPOKEN = ["move", "ready", "players", "rules", "seats"];
const AFTERTHOUGHTS = ["review", "warning", "new-game"];
const AIM_STEADY_MS = 1500;
const TROUBLE_STEADY_MS = 3000;
const LINES_READ = 5;

/** @type {AudioContext | null} */
let audio = null;
let muted = false;
let toldOfNoVoice = false;

// The default voice may be one that sends its text, players' names and all, to a server.
function localVoice() {
  const voices = window.speechSynthesis
    ?.getVoices()
    .filter((voice) => voice.localService && voice.lang.startsWith("en"));
  return (
    voices?.find((voice) => voice.default) ?? voices?.find((voice) => voice.lang === navigator.language) ?? voices?.[0]
  );
}

/**
 * It cuts short whatever is being said, unless it is to `wait` for that.
 * @param {string} text
 */
function say(text, wait = false) {
  if (!audio) return;
  const voice = localVoice();
  if (voice) {
    if (!wait) speechSynthesis.cancel();
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang }));
  } else if (!toldOfNoVoice) {
    toldOfNoVoice = true;
    tell("This device has no English voice of its own, so you'll hear tones but no words.");
  }
}

// iOS interrupts it for a phone call, and may leave it so.
const wake = () => audio && audio.state !== "running" && audio.resume().catch(() => {});

/**
 * It must be called within a tap or a key press.
 * @param {boolean} on
 */
function setSound(on) {
  audio?.close();
  window.speechSynthesis?.cancel();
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
  say(text);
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
const wordsOf = (calls) => calls.map(({ event, words }) => (event === "illegal" ? `Foul. ${words}` : words)).join(" ");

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
  if (calls.length)
    readOut(
      wordsOf(calls),
      calls.some(({ event }) => event === "illegal"),
    );
  const tune = calls.findLast(({ event }) => TUNES[event] && (event !== "move" || moveSound));
  if (tune) play(TUNES[tune.event], tune.event === "illegal");
  const spoken = wordsOf(calls.filter(({ event }) => !UNSPOKEN.includes(event)));
  if (spoken)
    say(
      spoken,
      calls.every(({ event }) => AFTERTHOUGHTS.includes(event)),
    );
}

export function sayAgain() {
  const { lead, title, detail } = bannerWords();
  if (!audio) setSound(true);
  sayAndReadOut([lead, title, detail].filter(Boolean).join(" "));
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
window.speechSynthesis?.getVoices(); // starts them loading
