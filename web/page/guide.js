// @ts-check
// How the pieces move and how the game ends, for a player who is new to it.

import { fill, make } from "./dom.js";
import { nameOf, piece } from "./pieces.js";

/** @typedef {import("./api.js").Run} Run */

/** The marks of a diagram. @type {Record<string, [string, string]>} */
const MARKS = {
  "*": ["both", "moves or captures"],
  o: ["walks", "only moves"],
  x: ["captures", "only captures"],
  i: ["initial", "first move"],
  H: ["both hops", "over a piece"],
  O: ["walks hops", "only moves, over a piece"],
  X: ["captures hops", "only captures, over a piece"],
};

/** @param {string} mark */
function dot(mark) {
  return mark in MARKS &&
    make("span", { className: `mark ${MARKS[mark][0]}`, title: MARKS[mark][1] });
}

/** @param {Run} run @param {import("./api.js").PieceGuide} guide @param {string} symbol */
function card(run, guide, symbol) {
  const rows = guide.diagram.split("\n").map((row) => row.trim().split(/\s+/));
  const cells = rows.flat().map((marks) =>
    make("div", {}, ...marks === "@" ? [piece(run, symbol)] : [...marks].map(dot))
  );
  const diagram = make("div", "diagram", ...cells);
  diagram.style.setProperty("--size", String(rows.length));
  const title = make(
    "h3",
    {},
    piece(run, symbol),
    nameOf(run, symbol),
    make("small", "quiet", symbol.toUpperCase()),
  );
  return make("article", "card", title, diagram, make("p", "quiet", guide.notes.join("; ")));
}

/** @param {Run} run */
export function guide(run) {
  const used = Object.keys(MARKS).filter((mark) =>
    run.pieces.some(({ diagram }) => diagram.includes(mark))
  );
  const legend = used.map((mark) => make("span", {}, dot(mark), MARKS[mark][1]));
  return make(
    "section",
    "guide",
    make("h2", {}, "How the pieces move"),
    make("p", "legend quiet", ...legend, make("span", {}, "Forward is up.")),
    make("div", "cards", ...run.pieces.map((one) => card(run, one, one.symbol.split("/")[0]))),
    make("h2", {}, "The rules"),
    make("ul", {}, ...run.rules.map((sentence) => make("li", {}, sentence))),
  );
}

/** Shows one piece's card. @param {Element} place @param {Run} run @param {string} symbol */
export function showPiece(place, run, symbol) {
  const found = run.pieces.find((guide) =>
    guide.symbol.split("/").includes(symbol.replace("~", ""))
  );
  fill(place, found && card(run, found, symbol));
}
