// @ts-check
/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
// Making elements. Strings go in as text nodes, never as HTML.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(
    ...children.flatMap((child) => child ? [child] : []),
  );
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties A string is the class.
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
export function draw(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/** @param {string} text @param {() => void} onclick @param {boolean} [isEnabled] */
export function button(text, onclick, isEnabled = true) {
  return make("button", { type: "button", onclick, disabled: !isEnabled }, text);
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** @param {string} text @param {string} href @param {string} [kind] A further class. */
export function link(text, href, kind = "") {
  return make("a", { className: `button ${kind}`, href }, text);
}

/** The buttons that step through a game. @param {(plies: number) => void} step */
export function stepper(step) {
  /** @type {[string, string, number][]} */
  const steps = [["«", "Start", -Infinity], ["‹", "Back", -1], ["›", "Forward", 1], [
    "»",
    "End",
    Infinity,
  ]];
  return steps.map(([sign, ariaLabel, plies]) =>
    Object.assign(button(sign, () => step(plies)), { ariaLabel })
  );
}

/** Lets the arrow keys step too, except where they edit or choose. @param {(plies: number) => void} step @param {AbortSignal} signal */
export function onArrows(step, signal) {
  addEventListener("keydown", ({ key, target }) => {
    const plies = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const isTaken = target instanceof Element &&
      target.closest("input, select, textarea, .choices");
    if (plies && !isTaken) step(plies);
  }, { signal });
}

/** @param {string} name @param {string} text @param {string} type */
export function download(name, text, type) {
  make("a", { download: name, href: URL.createObjectURL(new Blob([text], { type })) }).click();
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}
