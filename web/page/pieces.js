// @ts-check
// Pieces, from their FEN symbols. `?X` and `?x` are of unknown kind.

import { draw } from "./dom.js";

/** @typedef {import("./api.js").Card} Card */

/** @param {string} symbol */
export function isWhite(symbol) {
  return symbol !== symbol.toLowerCase();
}

/** @param {Card} card @param {string} symbol */
function about(card, symbol) {
  const unknown = card.has_hidden_ranks
    ? { figure: "tile", name: "unknown piece" }
    : { figure: "contact", name: "contact" };
  return card.figures[symbol.toLowerCase()] ?? unknown;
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
  const [size, middle] = figure === "tile" ? [62, 51] : [letters.length > 1 ? 30 : 40, 46];
  const isLettered = figure === "generic" || figure === "tile" && !symbol.startsWith("?");
  return draw(
    "svg",
    {
      viewBox: "0 0 100 100",
      class: `piece ${side}`,
      role: "img",
      "aria-label": `${side} ${name}`,
    },
    draw("use", { href: `#${figure}` }),
    isLettered && draw("text", { x: 50, y: middle + size / 3, "font-size": size }, letters),
  );
}
