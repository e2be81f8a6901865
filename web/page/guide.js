// @ts-check
// How the pieces move and how the game ends, for a player who is new to it.

import { fill, make } from "./dom.js";
import { nameOf, piece } from "./pieces.js";

/** @typedef {import("./api.js").Card} Card */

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
export function dot(mark) {
  return mark in MARKS &&
    make("span", { className: `mark ${MARKS[mark][0]}`, title: MARKS[mark][1] });
}

/** @param {Card} card @param {import("./api.js").PieceGuide} guide @param {string} symbol */
function pieceCard(card, guide, symbol) {
  const rows = guide.diagram.split("\n").map((row) => row.trim().split(/\s+/));
  const cells = rows.flat().map((marks) =>
    make("div", {}, ...marks === "@" ? [piece(card, symbol)] : [...marks].map(dot))
  );
  const diagram = make("div", "diagram", ...cells);
  diagram.style.setProperty("--size", String(rows.length));
  const title = make(
    "h3",
    {},
    piece(card, symbol),
    nameOf(card, symbol),
    make("small", "quiet", symbol.toUpperCase()),
  );
  return make("article", "card", title, diagram, make("p", "quiet", guide.notes.join("; ")));
}

/** A legend's square, and what it means. @param {string} classes @param {string} words @param {Element[]} inside */
function entry(classes, words, ...inside) {
  return make("span", {}, make("span", `square ${classes}`, ...inside), words);
}

/** The marks that a board in the fog can have. @param {Card} card */
function fogLegend(card) {
  const symbol = card.pieces[0].symbol.slice(-1);
  const faint = () => make("div", "ghost", piece(card, symbol), make("b", "badge", "3"));
  const hasOfficers = card.seats.length > 2;
  const lie = faint();
  lie.classList.add("false");
  return make(
    "p",
    "legend marks quiet",
    entry("fogged", "out of sight"),
    entry("fogged", "last known here, that many moves ago", faint()),
    entry("moved", "the last move that you know of"),
    card.has_contacts &&
      entry(
        "",
        "a contact: an enemy of unknown kind. An arrow and a number are its bearing and speed",
        piece(card, "?x"),
      ),
    hasOfficers && entry("commanded", "under your command"),
    hasOfficers && entry("", "a false claim, shown after the game", lie),
  );
}

/** The marks that a board with hidden ranks can have. @param {Card} card */
function ranksLegend(card) {
  const own = card.pieces[0].symbol[0];
  return make(
    "p",
    "legend marks quiet",
    entry("", "an enemy that has not moved. Touch it to mark a guess", piece(card, "?x")),
    entry("", "one that has", piece(card, "?x"), make("b", "guess", "·")),
    entry("named", "a piece of yours whose kind the enemy knows", piece(card, own)),
    make("span", {}, "Beside the board are the pieces that each side has lost."),
  );
}

/** @param {Card} card */
export function guide(card) {
  const used = Object.keys(MARKS).filter((mark) =>
    card.pieces.some(({ diagram }) => diagram.includes(mark))
  );
  const legend = used.map((mark) => make("span", {}, dot(mark), MARKS[mark][1]));
  return make(
    "section",
    "guide",
    card.has_hidden_ranks ? ranksLegend(card) : card.fog && fogLegend(card),
    make("h2", {}, "How the pieces move"),
    make("p", "legend quiet", ...legend, make("span", {}, "Forward is up.")),
    make(
      "div",
      "cards",
      ...card.pieces.map((one) => pieceCard(card, one, one.symbol.split("/")[0])),
    ),
    make("h2", {}, "The rules"),
    make("ul", {}, ...card.rules.map((sentence) => make("li", {}, sentence))),
  );
}

/** Shows one piece's card. @param {Element} place @param {Card} card @param {string} symbol */
export function showPiece(place, card, symbol) {
  const found = card.pieces.find((guide) =>
    guide.symbol.split("/").includes(symbol.replace("~", ""))
  );
  fill(place, found && pieceCard(card, found, symbol));
}
