// Making and updating elements. Children are added as nodes or text, never as markup, so that names stay text.

export const $ = (id) => document.getElementById(id);
export const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made[name] = value;
    else if (value !== false && value != null) made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...children.flat(2).filter((child) => child || child === 0));
  return made;
}

export const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const icon = (name) =>
  shape("svg", { class: "icon", "aria-hidden": "true" }, shape("use", { href: `#icon-${name}` }));

export const button = (words, onclick, attributes = {}) =>
  element("button", { type: "button", onclick, ...attributes }, words);

// The answer to the first tap can arrive before the second, so the game's moment alone wouldn't catch it.
const DOUBLE_TAP_MS = 700;

export function once(act) {
  let last = -Infinity;
  return ({ timeStamp }) => {
    if (timeStamp - last > DOUBLE_TAP_MS) act();
    last = timeStamp;
  };
}

// For a button that has an icon and a span.
export function label(target, name, words) {
  target.querySelector("use").setAttribute("href", `#icon-${name}`);
  if (target.querySelector("span").textContent !== words) target.querySelector("span").textContent = words;
}

// Keeps the keyboard's place: an element with the same `data-key` gets the focus back.
export function replace(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren();
  filled(parent, {}, children);
  if (key) [...parent.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key)?.focus();
}

// Runs `draw` only when its inputs have changed, so that a tap or a scroll survives other updates.
const drawn = new Map();
export function whenChanged(name, inputs, draw) {
  const key = JSON.stringify(inputs);
  if (drawn.get(name) === key) return;
  drawn.set(name, key);
  draw();
}

// Returns a function that shows a complaint inside the dialog.
export function openDialog(id) {
  const complaint = $(id).querySelector(".complaint");
  const complain = (text) => complaint && (complaint.textContent = text);
  complain("");
  if (!$(id).open) {
    $(id).showModal();
    // Not its first field, or a phone's keyboard would cover it.
    $(id).tabIndex = -1;
    $(id).focus();
  }
  return complain;
}
