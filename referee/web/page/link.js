// Talking to the referee, and the few helpers that every part of the page uses.

export const $ = (id) => document.getElementById(id);

// Children are added as nodes or text, never as markup, so that players' names stay text.
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function tell(text) {
  $("notice").textContent = text;
  $("notice").hidden = !text;
}

// Returns the referee's answer, or shows its complaint and returns null.
export async function post(path, body) {
  try {
    const response = await fetch(path, { method: "POST", body });
    const answer = await response.json();
    tell(answer.error ?? "");
    return response.ok ? answer : null;
  } catch {
    tell("The referee didn't answer. Is it still running?");
    return null;
  }
}

export const order = (name, details = {}) => post(`do/${name}`, JSON.stringify(details));

// Calls `show` with each state and the calls that are new in it, and with null while the referee is gone.
export function listen(show) {
  let lastHeard = null;
  const events = new EventSource("events");
  events.onmessage = ({ data }) => {
    const state = JSON.parse(data);
    const fresh = lastHeard === null ? [] : state.calls.filter((call) => call.id > lastHeard);
    lastHeard = state.calls.at(-1)?.id ?? lastHeard ?? 0;
    show(state, fresh);
  };
  events.onerror = () => {
    lastHeard = null;
    show(null, []);
  };
}

export const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

// Runs `draw` only when its inputs have changed, so that focus and scrolling survive other updates.
const drawn = new Map();
export function whenChanged(name, inputs, draw) {
  const key = JSON.stringify(inputs);
  if (drawn.get(name) === key) return;
  drawn.set(name, key);
  draw();
}
