// @ts-check
// A board on which both sides are moved, with the tree of the lines that have been tried on it.

import { explain } from "./api.js";
import { Board } from "./board.js";
import { button, fill, make, stepper } from "./dom.js";

/** @typedef {import("./api.js").Move} Move */
/** @typedef {{from: string, moves: string[]}} GameText */
/**
 * @typedef {object} Told What the server says of a game.
 * @property {string} start
 * @property {string} fen
 * @property {number} first_ply
 * @property {string[]} played
 * @property {{san: string, boards: import("./api.js").Frame[]}[]} history
 * @property {Move[]} moves
 * @property {{result: string, sentence: string} | null} ending
 */
/**
 * @typedef {object} Position
 * @property {string[]} path The moves that lead to it.
 * @property {string} san
 * @property {import("./api.js").Frame} frame
 * @property {Position | null} parent
 * @property {Position[]} children The first is the main line.
 * @property {Pick<Told, "fen" | "moves" | "ending">} [known]
 */

export class Lines {
  /** @type {Position} */ #root;
  /** @type {Position} */ shown;
  #start = "";
  #firstPly = 0;
  /** Counts what has been asked, so that a late answer changes nothing that is shown. */
  #asked = 0;
  #ask;
  status = make("p", { className: "status", role: "status" });
  problem = make("p", { className: "problem", role: "alert" });
  moves = make("div", "tree");
  /** Called when another position is shown, and its moves are known. */
  onShow = () => {};

  /** @param {import("./api.js").Card} card @param {(game: GameText) => Promise<Told>} ask */
  constructor(card, ask) {
    this.#ask = ask;
    this.#root = this.shown = { path: [], san: "", frame: card.start, parent: null, children: [] };
    this.board = new Board(card, false);
    this.board.onMove = (move) => this.play([move.uci]);
    const typed = make("input", {
      placeholder: "Or type a move",
      ariaLabel: "Type a move",
      autocapitalize: "off",
      onkeydown: async ({ key }) => {
        if (key === "Enter" && await this.play([typed.value])) typed.value = "";
      },
    });
    const flip = button("Flip", () => this.board.flip());
    const steps = make("p", "buttons steps", ...stepper((plies) => this.step(plies)), flip);
    this.controls = make("div", "controls", steps, typed);
  }

  /** The game up to a position. @returns {GameText} */
  game(position = this.shown) {
    return { from: this.#start, moves: position.path };
  }

  /** Every position of the line that is shown, from the start to its end. */
  line() {
    const line = [this.shown];
    while (line[0].parent) line.unshift(line[0].parent);
    for (let next; (next = line[line.length - 1].children[0]);) line.push(next);
    return line;
  }

  /** Starts afresh from a FEN or a PGN. @param {string} from */
  load(from) {
    return this.#reach({ from, moves: [] }, true);
  }

  /** @param {string[]} moves */
  play(moves) {
    return this.#reach({ from: this.#start, moves: [...this.shown.path, ...moves] }, false);
  }

  /** @param {number} plies */
  step(plies) {
    const line = this.line();
    this.show(line[Math.max(0, Math.min(line.length - 1, this.shown.path.length + plies))]);
  }

  /** @param {Position} position */
  show(position) {
    this.#asked++;
    this.shown = position;
    const { known, frame, path } = position;
    this.board.show(frame, known?.ending ? [] : known?.moves);
    fill(this.moves, ...this.#listFrom(this.#root));
    const current = this.moves.querySelector(".current");
    if (current instanceof HTMLElement) {
      this.moves.scrollTop = current.offsetTop - this.moves.clientHeight / 2;
    }
    const mover = (this.#firstPly + path.length) % 2 ? "Black" : "White";
    fill(this.status, known?.ending?.sentence ?? `${mover} to move`);
    if (known) this.onShow();
    else this.#reach(this.game(), false);
  }

  /** Shows the end of a game, and adds its moves to the tree. @param {GameText} game @param {boolean} isNew */
  async #reach(game, isNew) {
    const asked = ++this.#asked;
    try {
      const { start, first_ply, played, history, fen, moves, ending } = await this.#ask(game);
      if (asked !== this.#asked) return false;
      if (isNew) {
        [this.#start, this.#firstPly] = [start, first_ply];
        this.#root = { path: [], san: "", frame: history[0].boards[0], parent: null, children: [] };
      }
      const end = played.reduce((parent, uci, ply) => {
        const known = parent.children.find(({ path }) => path[ply] === uci);
        const { san, boards: [frame] } = history[ply + 1];
        const child = known ?? { path: played.slice(0, ply + 1), san, frame, parent, children: [] };
        if (!known) parent.children.push(child);
        return child;
      }, this.#root);
      end.known = { fen, moves, ending };
      fill(this.problem);
      this.show(end);
      return true;
    } catch (error) {
      fill(this.problem, explain(error));
      return false;
    }
  }

  /** @param {Position} position @param {boolean} isFirst Whether it needs its number though Black made it. */
  #moveButton(position, isFirst) {
    const ply = this.#firstPly + position.path.length - 1;
    const number = ply % 2 === 0 || isFirst
      ? `${Math.floor(ply / 2) + 1}${ply % 2 ? "…" : "."} `
      : "";
    const move = button(number + position.san, () => this.show(position));
    move.classList.toggle("current", position === this.shown);
    return move;
  }

  /** The moves after a position, with each side line after the move that it replaces. @param {Position} from @returns {HTMLElement[]} */
  #listFrom(from) {
    const parts = [];
    for (let at = from, isFirst = !from.parent; at.children.length; at = at.children[0]) {
      const [main, ...others] = at.children;
      parts.push(this.#moveButton(main, isFirst));
      for (const other of others) {
        parts.push(make("span", "aside", this.#moveButton(other, true), ...this.#listFrom(other)));
      }
      isFirst = others.length > 0;
    }
    return parts;
  }
}
