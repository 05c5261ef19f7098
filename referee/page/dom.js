// Making and updating elements. Children are added as nodes or text, never as markup, so that names stay text.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Child | (Child | Child[])[]} Content */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Attributes */
/** @typedef {keyof Html.Table} Id */
/** @typedef {{ [Each in Id]: Html.Table[Each] extends HTMLDialogElement ? Each : never }[Id]} DialogId */
/** @typedef {(text: string) => void} Complain */

/**
 * @template {Id} Given
 * @param {Given} id
 */
export const $ = (id) => /** @type {Html.Table[Given]} */ (document.getElementById(id));

/** @param {number} ms */
export const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Attributes} attributes
 * @param {Content[]} children
 */
function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") Object.assign(made, { [name]: value });
    else if (value !== false && value != null) made.setAttribute(name, value === true ? "" : `${value}`);
  }
  for (const child of children.flat(2)) {
    if (typeof child === "number") made.append(`${child}`);
    else if (child) made.append(child);
  }
  return made;
}

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {...Content} children
 */
export const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {...Content} children
 */
export const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} name */
export const icon = (name) =>
  shape("svg", { class: "icon", "aria-hidden": "true" }, shape("use", { href: `#icon-${name}` }));

/**
 * @param {Content} words
 * @param {(click: MouseEvent) => unknown} onclick
 * @param {Attributes} attributes
 */
export const button = (words, onclick, attributes = {}) =>
  element("button", { type: "button", onclick, ...attributes }, words);

const SAVING_MS = 60000; // Safari reads the file only once its question has been answered

/** @param {File} file */
export function save(file) {
  const href = URL.createObjectURL(file);
  element("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}

// The answer to the first tap can arrive before the second, so the game's moment alone wouldn't catch it.
const DOUBLE_TAP_MS = 700;

/**
 * A click handler that takes a double tap as one.
 * @param {() => unknown} act
 * @returns {(click: MouseEvent) => void}
 */
export function once(act) {
  let last = -Infinity;
  return ({ timeStamp }) => {
    if (timeStamp - last > DOUBLE_TAP_MS) act();
    last = timeStamp;
  };
}

/**
 * For a button that has an icon and a span.
 * @param {HTMLButtonElement} target
 * @param {string} name
 * @param {string} words
 */
export function label(target, name, words) {
  const span = target.querySelector("span");
  target.querySelector("use")?.setAttribute("href", `#icon-${name}`);
  if (span && span.textContent !== words) span.textContent = words;
}

/**
 * Keeps the keyboard's place: an element with the same `data-key` gets the focus back.
 * @param {Element} parent
 * @param {...Content} children
 */
export function replace(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  parent.replaceChildren();
  filled(parent, {}, children);
  const successor = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (successor instanceof HTMLElement || successor instanceof SVGElement) successor.focus();
}

/** @type {Map<string, string>} */
const drawn = new Map();

/**
 * Runs `draw` only when its inputs have changed, so that a tap or a scroll survives other updates.
 * @param {string} name
 * @param {unknown} inputs
 * @param {() => void} draw
 */
export function whenChanged(name, inputs, draw) {
  const key = JSON.stringify(inputs);
  if (drawn.get(name) === key) return;
  drawn.set(name, key);
  draw();
}

/**
 * Returns a function that shows a complaint inside the dialog.
 * @param {DialogId} id
 */
export function openDialog(id) {
  const complaint = $(id).querySelector(".complaint");
  /** @type {Complain} */
  const complain = (text) => complaint?.replaceChildren(text);
  complain("");
  if (!$(id).open) {
    $(id).showModal();
    // Not its first field, or a phone's keyboard would cover it.
    $(id).tabIndex = -1;
    $(id).focus();
  }
  return complain;
}
