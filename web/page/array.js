// @ts-check
// The board on which an author sets the array, by dragging pieces on it, onto it and off it.

import { Board } from "./board.js";
import { button, fill, make } from "./dom.js";

/** @typedef {import("./api.js").Card} Card */

const [MOST_FILES, MOST_RANKS] = [20, 16];

/** The ranks of a FEN. @param {string[]} squares @param {number} files */
function ranksOf(squares, files) {
  const ranks = [];
  for (let first = 0; first < squares.length; first += files) {
    const rank = squares.slice(first, first + files).map((symbol) => symbol || "1").join("");
    ranks.unshift(rank.replace(/1+/g, (run) => `${run.length}`));
  }
  return ranks.join("/");
}

export class ArrayBoard {
  element = make("div", "array");
  /** @type {(edit: object) => void} */ onEdit = () => {};

  /**
   * The board keeps what it is given until it is given more, so an array can be mended on it while the
   * rules do not load.
   * @param {Card} card @param {string[]} letters
   */
  show(card, letters, squares = card.start.squares.split(",")) {
    const { files, ranks } = card;
    const symbols = letters.flatMap((letter) => [letter.toUpperCase(), letter]);
    const board = new Board({ ...card, pockets: true }, false);
    const all = [...squares.keys()];
    const origins = [...symbols, ...all.filter((square) => squares[square])];
    board.show(
      { squares: squares.join(","), hands: symbols.map((symbol) => [symbol, 1]) },
      origins.map((from) => ({
        uci: "",
        san: "",
        becomes: "",
        from,
        to: all.filter((to) => to !== from),
      })),
    );
    /** @type {(changed: string[], size?: {files: number, ranks: number}) => void} */
    const change = (changed, size = { files, ranks }) => {
      this.show({ ...card, ...size }, letters, changed);
      this.onEdit({ edit: "array", ...size, board: ranksOf(changed, size.files) });
    };
    /** @type {(from: number | string | null, to: number) => void} */
    const carry = (from, to) => {
      const symbol = typeof from === "number" ? squares[from] : from ?? "";
      change(squares.map((old, square) => square === to ? symbol : square === from ? "" : old));
    };
    board.onMove = ({ from }, to) => carry(from, to);
    board.onLeave = (from) => typeof from === "number" && carry(from, -1);
    // Files come and go at the right, and ranks in the middle, so that the armies keep their ends.
    const resize = (/** @type {{files: number, ranks: number}} */ size) => {
      const half = Math.floor(Math.min(ranks, size.ranks) / 2);
      const changed = Array.from({ length: size.files * size.ranks }, (_, square) => {
        const [file, rank] = [square % size.files, Math.floor(square / size.files)];
        const old = rank < half ? rank : rank - size.ranks + ranks;
        return file < files && (rank < half || old >= half) ? squares[old * files + file] : "";
      });
      change(changed, size);
    };
    /** @type {(name: "files" | "ranks", most: number) => HTMLElement} */
    const sizer = (name, most) => {
      const options = Array.from({ length: most }, (_, n) => make("option", {}, `${n + 1}`));
      const select = make("select", { name }, ...options);
      select.value = `${card[name]}`;
      select.onchange = () => resize({ files, ranks, [name]: Number(select.value) });
      return make("label", "switch", select, name);
    };
    const remove = button(
      "Remove the piece",
      () => board.selected !== null && board.onLeave(board.selected),
    );
    fill(
      this.element,
      board.element,
      make("p", "buttons", sizer("files", MOST_FILES), sizer("ranks", MOST_RANKS), remove),
      make(
        "p",
        "quiet",
        "Drag pieces from the trays, or off the board. A touch on each square does the same.",
      ),
    );
  }
}
