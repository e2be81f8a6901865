// @ts-check
// Pieces, from their FEN symbols. `?X` and `?x` are unidentified contacts.

import { draw } from "./dom.js";

/** @typedef {import("./api.js").Card} Card */

/** @param {string} symbol */
export function isWhite(symbol) {
  return symbol !== symbol.toLowerCase();
}

/** @param {Card} card @param {string} symbol */
function about(card, symbol) {
  return card.figures[symbol.toLowerCase()] ?? { figure: "contact", name: "contact" };
}

/** @param {Card} card @param {string} symbol */
export function nameOf(card, symbol) {
  return about(card, symbol).name;
}

/** @param {Card} card @param {string} symbol */
export function piece(card, symbol) {
  const { figure, name } = about(card, symbol);
  const side = isWhite(symbol) ? "white" : "black";
  const letters = symbol.toUpperCase().replace("~", "");
  const size = letters.length > 1 ? 30 : 40;
  return draw(
    "svg",
    {
      viewBox: "0 0 100 100",
      class: `piece ${side}`,
      role: "img",
      "aria-label": `${side} ${name}`,
    },
    draw("use", { href: `#${figure}` }),
    figure === "generic" && draw("text", { x: 50, y: 46 + size / 3, "font-size": size }, letters),
  );
}
