// @ts-check
// A board of any size, and picking a move on it by click, drag or touch. It asks the server
// nothing: a touch on a hidden square has no answer that could give anything away.

import { draw, fill, make } from "./dom.js";
import { isWhite, nameOf, piece } from "./pieces.js";

/** @typedef {import("./api.js").Frame} Frame */
/** @typedef {import("./api.js").Move} Move */
/** @typedef {import("./api.js").Card} Card */
/** @typedef {number | string} Origin A square, or the symbol of a piece in hand. */

const WALL = "*";
const DRAG_PIXELS = 5;
const BEARINGS = [
  "north",
  "north-east",
  "east",
  "south-east",
  "south",
  "south-west",
  "west",
  "north-west",
];

/** The square that completes a move aimed at `target`. @param {Move} move @param {number} target */
const secondTouch = (move, target) => move.wall ?? move.landing ?? move.meets ?? target;

export class Board {
  /** @type {Frame} */ #frame;
  /** @type {Move[]} */ #moves = [];
  /** @type {Origin | null} */ #selected = null;
  /** The moves that wait for a second touch, and the square of their first. @type {{moves: Move[], target: number} | null} */
  #begun = null;
  /** @type {Move | null} */ #hint = null;
  /** The squares' elements, from the top left. They are never replaced, since a touch ends with its element. @type {HTMLElement[]} */
  #cells;
  #grid = make("div", "board");
  #pockets = [make("div", "pocket"), make("div", "pocket")];
  /** @type {Card} */ #card;
  /** @type {boolean} */ #isFlipped;
  /** @type {(move: Move, target: number) => void} */ onMove = () => {};
  /** Called when a piece is dragged off the squares. @type {(origin: Origin) => void} */ onLeave =
    () => {};
  /** @type {(symbol: string, origin: Origin) => void} */ onTouch = () => {};
  /** The kind that the person takes an unknown piece for. @type {(piece: import("./api.js").Unknown) => string | undefined} */
  guessOf = () => undefined;

  /** @param {Card} card @param {boolean} isFlipped Whether Black is at the bottom. */
  constructor(card, isFlipped) {
    [this.#card, this.#isFlipped, this.#frame] = [card, isFlipped, card.start];
    this.#cells = Array.from({ length: card.files * card.ranks }, () => make("div", "square"));
    fill(this.#grid, ...this.#cells);
    const [above, below] = this.#pockets.map((pocket) => card.pockets && pocket);
    this.element = make("div", "table", above, this.#grid, below);
    this.element.style.setProperty("--files", String(card.files));
    this.element.style.setProperty("--ranks", String(card.ranks));
    this.element.onpointerdown = (event) => this.#press(event);
    this.#paint();
  }

  /** @param {Frame} frame @param {Move[]} [moves] The moves that may be picked. */
  show(frame, moves = []) {
    [this.#frame, this.#moves, this.#selected, this.#hint] = [frame, moves, null, null];
    this.#begun = null;
    this.element.classList.toggle("live", moves.length > 0);
    this.#paint();
    return this;
  }

  /** @param {Move} move */
  suggest(move) {
    this.#hint = move;
    this.#paint();
  }

  repaint() {
    this.#paint();
  }

  get selected() {
    return this.#selected;
  }

  flip() {
    this.#isFlipped = !this.#isFlipped;
    this.#paint();
  }

  get #isPlacingWall() {
    return this.#begun?.moves.every((move) => move.wall !== undefined) ?? false;
  }

  get #mayMeet() {
    return this.#begun?.moves.some((move) => move.meets !== undefined) ?? false;
  }

  #paint() {
    const { files, ranks } = this.#card;
    const symbols = this.#frame.squares.split(",");
    const { moves: [{ from = null, becomes = "" } = {}] = [], target = 0 } = this.#begun ?? {};
    // While its wall or the enemy that it meets is being chosen, the piece is shown where it is going.
    if (typeof from === "number" && (this.#isPlacingWall || this.#mayMeet)) {
      [symbols[from], symbols[target]] = ["", becomes];
    }
    const order = symbols.map((_, n) => (ranks - 1 - Math.floor(n / files)) * files + n % files);
    if (this.#isFlipped) order.reverse();
    this.#grid.querySelector(".choices")?.remove();
    this.#grid.classList.toggle("placing", this.#isPlacingWall);
    this.#grid.classList.toggle("meeting", this.#mayMeet);
    order.forEach((square, place) => this.#paintSquare(square, symbols[square], place));
    this.#pockets.forEach((pocket, nth) => {
      const isWhites = (nth === 1) !== this.#isFlipped;
      const held = (this.#frame.hands ?? []).filter(([symbol]) => isWhite(symbol) === isWhites);
      fill(
        pocket,
        ...held.map(([symbol, count]) => {
          const cell = make(
            "div",
            "held",
            piece(this.#card, symbol),
            count > 1 && make("b", "badge", `${count}`),
          );
          cell.dataset.symbol = cell.dataset.origin = symbol;
          cell.classList.toggle("selected", this.#selected === symbol);
          cell.classList.toggle("hinted", this.#hint?.from === symbol);
          return cell;
        }),
      );
    });
  }

  /** @param {number} square @param {string} held @param {number} place The cell's index from the top left. */
  #paintSquare(square, held, place) {
    const symbol = held === WALL ? "" : held;
    const [card, frame] = [this.#card, this.#frame];
    const [file, rank] = [square % card.files, Math.floor(square / card.files)];
    const letter = String.fromCharCode(97 + file);
    const cell = this.#cells[place];
    fill(cell, symbol && piece(card, symbol));
    Object.assign(cell.dataset, { origin: square, name: letter + (rank + 1), symbol });
    cell.title = held === WALL ? "wall" : symbol && nameOf(card, symbol);
    const states = {
      dark: (file + rank) % 2 === 0,
      wall: held === WALL,
      fogged: frame.hidden?.includes(square),
      moved: frame.moved?.includes(square),
      checked: frame.checked?.includes(square),
      commanded: frame.commanded?.includes(square),
      named: frame.named?.includes(square),
      selected: (this.#begun?.target ?? this.#selected) === square,
      movable: this.#moves.some((move) => move.from === square),
      target: this.#movesTo(square).length > 0,
      hinted: this.#hint?.from === square || this.#hint?.to.includes(square) ||
        (this.#hint?.wall ?? this.#hint?.meets) === square,
    };
    for (const [state, holds] of Object.entries(states)) {
      cell.classList.toggle(state, Boolean(holds));
    }
    const ghost = frame.ghosts?.filter((ghost) => ghost.square === square).sort((a, b) =>
      a.age - b.age
    )[0];
    if (ghost && !symbol) {
      const mark = make(
        "div",
        "ghost",
        piece(card, ghost.symbol),
        make("b", "badge", `${ghost.age}`),
      );
      mark.classList.toggle("false", ghost.is_false === true);
      mark.classList.toggle("fresh", ghost.age <= 2);
      cell.title = `${nameOf(card, ghost.symbol)}, as of ${ghost.age} ${
        ghost.age === 1 ? "move" : "moves"
      } ago`;
      cell.append(mark);
    }
    const unknown = frame.unknown?.find((one) => one.square === square);
    if (unknown) {
      const guess = this.guessOf(unknown);
      cell.title = `${unknown.has_moved ? "has" : "has not"} moved; could be ${
        [...unknown.could_be].map((kind) => nameOf(card, kind)).join(", ")
      }`;
      if (guess) cell.append(make("b", "guess", `${guess.toUpperCase()}?`));
      else if (unknown.has_moved) cell.append(make("b", "guess", "·"));
    }
    const track = frame.tracks?.find((track) => track.square === square);
    if (track) {
      const angle = 45 * track.bearing + (this.#isFlipped ? 180 : 0);
      const arrow = draw("path", { d: "M39 -4h22L50 16z", transform: `rotate(${angle} 50 50)` });
      cell.append(
        draw("svg", { viewBox: "0 0 100 100", class: "track" }, arrow),
        make("b", "badge", `${track.speed}`),
      );
      cell.title = `contact, from the ${BEARINGS[track.bearing]}, speed ${track.speed}`;
    }
    if (place % card.files === 0) cell.append(make("i", "rank", `${rank + 1}`));
    if (place >= card.files * (card.ranks - 1)) cell.append(make("i", "file", letter));
    return cell;
  }

  /** @param {Origin | null} target */
  #movesTo(target) {
    const begun = this.#begun;
    if (begun) return begun.moves.filter((move) => secondTouch(move, begun.target) === target);
    return this.#moves.filter((move) =>
      move.from === this.#selected && move.to.some((to) => to === target)
    );
  }

  /** @param {Element | null} element */
  #originAt(element) {
    const cell = element?.closest("[data-origin]");
    if (!(cell instanceof HTMLElement) || !this.element.contains(cell)) return null;
    const { origin = "", symbol = "" } = cell.dataset;
    return {
      origin: /^\d+$/.test(origin) ? Number(origin) : origin,
      symbol,
      size: cell.clientWidth,
    };
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const touched = this.#originAt(event.target instanceof Element ? event.target : null);
    if (!touched || event.button !== 0 || this.#pick(touched.origin)) return;
    this.#begun = null;
    if (touched.symbol) this.onTouch(touched.symbol, touched.origin);
    if (!this.#moves.length) return;
    const wasSelected = this.#selected === touched.origin;
    const canMove = this.#moves.some((move) => move.from === touched.origin);
    this.#selected = canMove ? touched.origin : null;
    this.#paint();
    if (!canMove) return;
    event.preventDefault();
    this.element.setPointerCapture(event.pointerId);
    const carried = make("div", "carried", touched.symbol && piece(this.#card, touched.symbol));
    carried.style.width = `${1.15 * touched.size}px`;
    this.element.onpointermove = ({ clientX, clientY }) => {
      if (Math.hypot(clientX - event.clientX, clientY - event.clientY) > DRAG_PIXELS) {
        this.element.append(carried);
        this.element.classList.add("dragging");
      }
      Object.assign(carried.style, { left: `${clientX}px`, top: `${clientY}px` });
    };
    this.element.onpointerup = this.element.onpointercancel = ({ clientX, clientY, type }) => {
      this.element.onpointermove = this.element.onpointerup = this.element.onpointercancel = null;
      carried.remove();
      this.element.classList.remove("dragging");
      const target = this.#originAt(document.elementFromPoint(clientX, clientY))?.origin ?? null;
      // A move to the piece's own square takes a second touch.
      if (type === "pointerup" && target !== touched.origin && this.#pick(target)) return;
      if (type === "pointerup" && typeof target !== "number" && target !== touched.origin) {
        this.onLeave(touched.origin);
      }
      if (wasSelected || target !== touched.origin) this.#selected = null;
      this.#paint();
    };
  }

  /**
   * Plays the selected piece to a square, asking first for its wall or its meeting, or if there is more than one way.
   * @param {Origin | null} target
   */
  #pick(target) {
    const moves = this.#movesTo(target);
    if (new Set(moves.map((move) => secondTouch(move, Number(target)))).size > 1) {
      this.#begun = { moves, target: Number(target) };
      this.#paint();
      return true;
    }
    if (moves.length === 1) this.onMove(moves[0], Number(target));
    if (moves.length > 1) this.#offerChoice(moves, Number(target));
    return moves.length > 0;
  }

  /** @param {Move[]} moves @param {number} target */
  #offerChoice(moves, target) {
    const choices = moves.map((move) => {
      const choice = make(
        "button",
        { title: nameOf(this.#card, move.becomes) },
        piece(this.#card, move.becomes),
        move.san,
      );
      // A click by a pointer may belong to the touch that opened the menu. One by a key has no detail.
      choice.onpointerdown = () => this.onMove(move, target);
      choice.onclick = ({ detail }) => detail === 0 && this.onMove(move, target);
      return choice;
    });
    const menu = make("div", "choices", make("div", {}, ...choices));
    menu.onpointerdown = () => menu.remove();
    menu.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
      const focused = choices.findIndex((choice) => choice === event.target);
      if (event.key === "Escape") menu.remove();
      if (!step) return;
      event.preventDefault();
      choices.at((focused + step) % choices.length)?.focus();
    };
    this.#grid.append(menu);
    // The press that opened the menu takes the focus first.
    setTimeout(() => choices[0].focus({ preventScroll: true }));
  }
}
