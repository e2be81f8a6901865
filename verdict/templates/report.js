// @ts-check
/// <reference lib="dom" />
// The boards on which the report's games are stepped through.

/**
 * @typedef {object} Frame
 * @property {[number, string][]} changes
 * @property {number[]} marked
 * @property {string} hands
 */

/** @type {Record<string, {figure: string, name: string}>} */
const FIGURES = JSON.parse(document.getElementById("rules")?.dataset.figures ?? "{}");

/**
 * @param {HTMLElement} board
 * @param {number} files
 * @param {number} ranks
 * @returns {HTMLElement[]} The squares, along the ranks from the top left.
 */
function layOut(board, files, ranks) {
  board.style.setProperty("--files", String(files));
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
 * @returns {Element[]}
 */
function drawPiece(symbol) {
  const { figure, name } = FIGURES[symbol.toLowerCase()] ?? {};
  if (!figure) return [];
  /** @type {(tag: string, attributes: Record<string, string>) => Element} */
  const draw = (tag, attributes) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
    return element;
  };
  const side = symbol === symbol.toUpperCase() ? "white" : "black";
  const piece = draw("svg", { viewBox: "0 0 100 100", class: `piece ${side}`, "aria-label": name });
  piece.append(draw("use", { href: `#${figure}` }));
  if (figure === "generic" || figure === "tile") {
    piece.appendChild(draw("text", { x: "50", y: "59" })).textContent = symbol.replace("~", "")
      .toUpperCase();
  }
  return [piece];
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

document.querySelectorAll("details").forEach((details) => {
  if (details.classList.contains("replay")) setUp(details);
});
