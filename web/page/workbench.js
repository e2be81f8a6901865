// @ts-check
// The pieces' cards, on which an author clicks the squares that a piece may move to.

import { fill, make } from "./dom.js";
import { dot } from "./guide.js";
import { nameOf, piece } from "./pieces.js";

/** @typedef {import("./api.js").Card} Card */
/** @typedef {{letter: string, betza: string, diagram: string}} PieceMoves */

/** The longest leap that Betza notation has. */
const RADIUS = 3;

/** @param {string} name @param {string} label @param {Record<string, string>} options */
function choice(name, label, options) {
  const all = Object.entries(options).map(([value, text]) => make("option", { value }, text));
  return make("select", { name, ariaLabel: label }, ...all);
}

export class Workbench {
  /** @type {(edit: object) => void} */ onEdit = () => {};
  #cards = make("div", "cards");
  #gait = choice("gait", "The kind of move", { leap: "A leap", slide: "A slide" });
  #use = choice("use", "What it does", {
    both: "that moves or captures",
    moves: "that only moves",
    captures: "that only captures",
  });
  #symmetry = choice("symmetry", "Its directions", {
    all: "in all directions",
    mirror: "to left and right",
    none: "in one direction",
  });
  #letter = make("input", {
    name: "letter",
    maxLength: 1,
    size: 2,
    ariaLabel: "The new piece's letter",
  });

  constructor() {
    const adding = make(
      "form",
      "card adding",
      make("h3", {}, "A new piece"),
      make("label", {}, "Its letter", this.#letter),
      make("button", {}, "Add it"),
    );
    adding.onsubmit = (event) => {
      event.preventDefault();
      this.onEdit({ edit: "add-piece", letter: this.#letter.value || "?" });
    };
    this.adding = adding;
    this.element = make(
      "section",
      "workbench",
      make("h2", {}, "How the pieces move"),
      make(
        "p",
        "quiet",
        "Click a square to take its move away, or to add this one. Forward is up.",
      ),
      make("p", "buttons", this.#gait, this.#use, this.#symmetry),
      this.#cards,
    );
  }

  /** @param {string} letter @param {number[]} target */
  #toggle(letter, target) {
    const brush = {
      slides: this.#gait.value === "slide",
      moves: this.#use.value !== "captures",
      captures: this.#use.value !== "moves",
      symmetry: this.#symmetry.value,
    };
    this.onEdit({ edit: "toggle", letter, target, brush });
  }

  /** @param {Card} card @param {PieceMoves} about */
  #card(card, { letter, betza, diagram }) {
    const rows = diagram.split("\n").map((row) => row.trim().split(/\s+/));
    const [centre, size] = [(rows.length - 1) / 2, 2 * RADIUS + 1];
    const cells = Array.from({ length: size * size }, (_, place) => {
      const [right, up] = [place % size - RADIUS, RADIUS - Math.floor(place / size)];
      if (!right && !up) return make("div", {}, piece(card, letter.toUpperCase()));
      const marks = [...rows[centre - up]?.[centre + right] ?? ""].map(dot).filter(Boolean);
      const cell = make("button", { onclick: () => this.#toggle(letter, [right, up]) }, ...marks);
      cell.ariaLabel = `${letter}: ${right} right, ${up} forward`;
      cell.ariaPressed = `${marks.length > 0}`;
      return cell;
    });
    const grid = make("div", "diagram", ...cells);
    grid.style.setProperty("--size", `${size}`);
    const name = make("input", { value: nameOf(card, letter), ariaLabel: `The name of ${letter}` });
    name.onchange = () => this.onEdit({ edit: "name", letter, name: name.value.trim() });
    const moves = make(
      "p",
      "quiet",
      make("b", {}, letter.toUpperCase()),
      " ",
      betza || "never moves",
    );
    return make("article", "card", name, grid, moves);
  }

  /** @param {Card} card @param {PieceMoves[]} pieces */
  show(card, pieces) {
    const focused = this.#cards.contains(document.activeElement) &&
      document.activeElement?.ariaLabel;
    const free = [..."zyxwvutsabcdefghijklmnopqr"].find((letter) =>
      pieces.every((one) => one.letter !== letter)
    );
    this.#letter.value = free ?? "";
    fill(this.#cards, ...pieces.map((about) => this.#card(card, about)), this.adding);
    for (const control of this.#cards.querySelectorAll("button, input")) {
      if (control instanceof HTMLElement && control.ariaLabel === focused) {
        control.focus({ preventScroll: true });
      }
    }
  }
}
