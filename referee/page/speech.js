// The device's voice, and what it has still to say.

import { tell } from "./notices.js";

/**
 * @typedef {object} Line
 * @property {string} text
 * @property {boolean} [kept] it is said again if it is cut short, as a rule is taught only once
 * @property {() => void} [onStart]
 * @property {() => void} [onEnd]
 */

// Apple's joke voices and its robotic ones. Their names are translated, and these are not.
const ODD_VOICE = /^com\.apple\.(eloquence\.|speech\.synthesis\.voice\.(?!Alex)[A-Z])/;

/** @type {Map<SpeechSynthesisUtterance, Line>} */
const unfinished = new Map();
let toldOfNoVoice = false;

/** @param {string} tag */
const language = (tag) => tag.toLowerCase().replace("_", "-");

// The default voice may be one that sends its text, players' names and all, to a server.
function localVoice() {
  const voices = (window.speechSynthesis?.getVoices() ?? []).filter(
    (voice) => voice.localService && voice.lang.startsWith("en"),
  );
  const defaults = voices.filter((voice) => voice.default);
  if (defaults.length === 1) return defaults[0]; // Safari marks every voice so
  const plain = voices.filter((voice) => !ODD_VOICE.test(voice.voiceURI));
  const own = navigator.languages.flatMap((tag) => plain.filter((voice) => language(voice.lang) === language(tag)));
  return own.at(0) ?? plain.at(0) ?? voices.at(0);
}

/**
 * Says these after whatever is being said.
 * @param {Line[]} lines
 */
export function speak(lines) {
  const voice = localVoice();
  if (!voice) {
    if (!toldOfNoVoice) tell("This device has no English voice of its own, so you'll hear tones but no words.");
    toldOfNoVoice = true;
    return;
  }
  for (const line of lines) {
    const utterance = new SpeechSynthesisUtterance(line.text);
    const onend = () => unfinished.delete(utterance) && line.onEnd?.();
    unfinished.set(utterance, line);
    speechSynthesis.speak(
      Object.assign(utterance, { voice, lang: voice.lang, onstart: line.onStart, onend, onerror: onend }),
    );
  }
}

/** Stops speaking, and returns the lines that are still owed. */
export function hush() {
  const owed = [...unfinished.values()].filter((line) => line.kept);
  unfinished.clear();
  window.speechSynthesis?.cancel();
  return owed;
}

window.speechSynthesis?.getVoices(); // starts them loading
