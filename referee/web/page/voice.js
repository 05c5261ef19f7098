// Sounds and speech. Browsers allow neither until the page has been touched.

const TUNES = { illegal: [311, 233, 311, 233], win: [523, 659, 784, 1047], draw: [523, 523], restored: [523, 784], move: [660] };
const SPOKEN = ["illegal", "win", "draw", "restored", "pending", "unclear", "takeback", "resync", "new-game"];
const AIM_STEADY_MS = 1500;

let audio = null;
let aimSaid = "";
let aimWaiting = { text: "", timer: 0 };

export const soundIsOn = () => audio !== null;

export function setSound(on) {
  audio?.close();
  audio = on ? new AudioContext() : null;
  say("");
}

function say(text) {
  if (!window.speechSynthesis) return;
  speechSynthesis.cancel();
  if (!audio) return;
  const words = new SpeechSynthesisUtterance(text);
  words.lang = "en";
  // Some voices send their text to a server.
  words.voice = speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.startsWith("en")) ?? null;
  speechSynthesis.speak(words);
}

function play(notes, urgent) {
  notes.forEach((pitch, n) => {
    const at = audio.currentTime + 0.14 * n;
    const tone = new OscillatorNode(audio, { frequency: pitch, type: urgent ? "square" : "sine" });
    const level = new GainNode(audio);
    level.gain.setValueAtTime(0.25, at);
    level.gain.exponentialRampToValueAtTime(0.01, at + 0.2);
    tone.connect(level).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 0.2);
  });
}

export function announce(state, calls) {
  if (!audio) return;
  const tune = calls.findLast((call) => TUNES[call.event] && (call.event !== "move" || state.settings.move_sound));
  if (tune) play(TUNES[tune.event], tune.event === "illegal");
  const spoken = calls.filter((call) => SPOKEN.includes(call.event));
  if (spoken.length) say(spoken.map((call) => (call.event === "illegal" ? "Foul. " : "") + call.message).join(" "));
  speakAim(state);
}

// A laptop tilted at the mat hides its own screen, so aiming help is spoken once it has held for a moment.
function speakAim({ picture, moves, source }) {
  let text = "";
  if (source?.live && picture && !moves.length) {
    if (!picture.marks) text = picture.glimpsed.length ? `I can see ${picture.glimpsed.length} of the nine X's.` : "I can't see the mat yet.";
    else if (picture.aim) text = `I can see the mat. ${Object.values(picture.aim).find(Boolean) ?? "Start when you like."}`;
  }
  if (text === aimWaiting.text) return;
  clearTimeout(aimWaiting.timer);
  const timer = setTimeout(() => text && text !== aimSaid && say((aimSaid = text)), AIM_STEADY_MS);
  aimWaiting = { text, timer };
}
