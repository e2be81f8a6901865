// @ts-check
// What a game with hidden ranks adds to its page: arranging one's pieces, and marking guesses on the enemy's.

import { stored } from "./api.js";
import { button, fill, make } from "./dom.js";
import { nameOf, piece } from "./pieces.js";

/** @typedef {import("./api.js").Card} Card */
/** @typedef {import("./api.js").Frame} Frame */
/** @typedef {import("./api.js").Unknown} Unknown */

/** A set-up that is being arranged. Nothing of it is sent until it is whole. */
export class SetUp {
  /** The symbol on each square that has one. @type {Map<number, string>} */
  #placed = new Map();
  #card;

  /** @param {Card} card */
  constructor(card) {
    this.#card = card;
  }

  get isEmpty() {
    return this.#placed.size === 0;
  }

  /** The placements, as in `F@a1 B@b1`. */
  get text() {
    const { files } = this.#card;
    return [...this.#placed].map(([square, symbol]) =>
      `${symbol.toUpperCase()}@${String.fromCharCode(97 + square % files)}${
        Math.floor(square / files) + 1
      }`
    ).join(" ");
  }

  /** @param {string} text @param {boolean} isBlack */
  read(text, isBlack) {
    const placements = [...text.matchAll(/(\w)@([a-z])(\d+)/g)];
    this.#placed = new Map(placements.map(([, letter, file, rank]) => [
      (Number(rank) - 1) * this.#card.files + file.charCodeAt(0) - 97,
      isBlack ? letter.toLowerCase() : letter,
    ]));
  }

  /** Moves a piece, and any that is in its way to where it was. @param {number} from @param {number} to */
  swap(from, to) {
    const [moved, other] = [this.#placed.get(from), this.#placed.get(to)];
    this.#placed.delete(from);
    if (other) this.#placed.set(from, other);
    if (moved) this.#placed.set(to, moved);
  }

  /** A board with the pieces on it. @param {Frame} bare @returns {Frame} */
  over(bare) {
    const squares = bare.squares.split(",").map((symbol, square) =>
      this.#placed.get(square) ?? symbol
    );
    return { squares: squares.join(",") };
  }

  /** @param {Record<string, number[]>} allowed @returns {import("./api.js").Move[]} */
  moves(allowed) {
    return [...this.#placed].map(([from, becomes]) => {
      const maySwap = (/** @type {number} */ to) =>
        to !== from && allowed[this.#placed.get(to) ?? becomes].includes(from);
      return { uci: "", san: "", from, to: allowed[becomes].filter(maySwap), becomes };
    });
  }
}

/** What a person takes the enemy's pieces for. This browser keeps those of its latest game. */
export class Guesses {
  /** @type {Record<number, string>} */ #kinds;
  /** @type {string} */ #token;

  /** @param {string} token */
  constructor(token) {
    /** @type {{token: string, kinds: Record<number, string>} | null} */
    const kept = stored("guesses");
    [this.#token, this.#kinds] = [token, kept?.token === token ? kept.kinds : {}];
  }

  clear() {
    this.#kinds = {};
    stored("guesses", { token: this.#token, kinds: this.#kinds });
  }

  /** The guess at a piece, unless that has been ruled out. @param {Unknown} unknown */
  of({ number, could_be }) {
    return [...could_be].find((kind) => kind === this.#kinds[number]);
  }

  /** Offers the kinds that a piece could be. @param {Element} place @param {Card} card @param {Unknown} unknown @param {() => void} onMark */
  ask(place, card, unknown, onMark) {
    const mark = (/** @type {string} */ kind) => {
      this.#kinds[unknown.number] = kind;
      stored("guesses", { token: this.#token, kinds: this.#kinds });
      onMark();
    };
    const kinds = [...unknown.could_be].map((kind) =>
      make(
        "button",
        { onclick: () => mark(kind), value: kind },
        piece(card, kind),
        nameOf(card, kind),
      )
    );
    const heading = make(
      "h3",
      {},
      `It ${unknown.has_moved ? "has" : "has not"} moved. Mark it as:`,
    );
    fill(
      place,
      make(
        "article",
        "card guesses",
        heading,
        make("div", {}, ...kinds, button("No mark", () => mark(""))),
      ),
    );
  }
}
