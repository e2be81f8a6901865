// @ts-check
/// <reference lib="dom" />
// The boards on which the report's games are stepped through.

/**
 * @typedef {object} Frame
 * @property {[number, string][]} changes
 * @property {number[]} marked
 * @property {string} hands
 */

/**
 * @param {HTMLElement} board
 * @param {number} files
 * @param {number} ranks
 * @returns {HTMLElement[]} The squares, along the ranks from the top left.
 */
function layOut(board, files, ranks) {
  board.style.gridTemplateColumns = `repeat(${files}, 1fr)`;
  board.style.setProperty("--files", String(files));
  board.style.maxWidth = `${Math.min(26, 4 * files)}rem`;
  return Array.from({ length: files * ranks }, (_, place) => {
    const file = place % files;
    const rank = ranks - Math.floor(place / files);
    const square = board.appendChild(document.createElement("div"));
    square.classList.toggle("dark", (file + rank) % 2 === 1);
    square.dataset.name = (rank === 1 ? String.fromCharCode(97 + file) : "") +
      (file === 0 ? rank : "");
    return square;
  });
}

/**
 * @param {string} symbol As in FEN; empty for no piece.
 * @returns {HTMLElement[]}
 */
function drawPiece(symbol) {
  if (!symbol || symbol === "*") return [];
  const disc = document.createElement("b");
  disc.textContent = symbol.replace("~", "").toUpperCase();
  disc.classList.toggle("black", symbol !== symbol.toUpperCase());
  return [disc];
}

/** @param {HTMLDetailsElement} replay */
function setUp(replay) {
  /** @type {(selector: string) => HTMLElement[]} */
  const find = (selector) => Array.from(replay.querySelectorAll(selector));
  /** @type {Frame[]} */
  const frames = JSON.parse(replay.dataset.frames ?? "[]");
  const [[board], [hands], [list]] = [".board", ".hands", ".moves"].map(find);
  const { files, ranks } = replay.dataset;
  const squares = layOut(board, Number(files), Number(ranks));
  const moves = find(".moves button");
  let ply = 0;

  /** @param {number} wanted */
  function show(wanted) {
    ply = Math.max(0, Math.min(wanted, frames.length - 1));
    const pieces = new Map(frames.slice(0, ply + 1).flatMap((f) => f.changes));
    squares.forEach((square, place) => {
      square.replaceChildren(...drawPiece(pieces.get(place) ?? ""));
      square.classList.toggle("wall", pieces.get(place) === "*");
      square.classList.toggle("marked", frames[ply].marked.includes(place));
    });
    hands.textContent = frames[ply].hands;
    moves.forEach((move, n) => move.classList.toggle("current", n === ply - 1));
    list.scrollTop = (moves[ply - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
  }

  moves.forEach((move, n) => move.addEventListener("click", () => show(n + 1)));
  for (const button of find(".steps button")) {
    const step = Number(button.dataset.step);
    button.addEventListener("click", () => show(ply + step));
  }
  replay.addEventListener("keydown", (event) => {
    if (event.key === "ArrowLeft") show(ply - 1);
    if (event.key === "ArrowRight") show(ply + 1);
  });
  for (const link of document.querySelectorAll(`a[href="#${replay.id}"]`)) {
    link.addEventListener("click", () => (replay.open = true));
  }
  show(0);
}

document.querySelectorAll("details").forEach(setUp);
