// @ts-check
// An evaluation, as a bar and in words.

import { make } from "./dom.js";

/** @param {{centipawns: number, mate?: number | null}} evaluation */
export function pawns({ centipawns, mate }) {
  if (mate) return `#${mate}`;
  return (centipawns / 100).toLocaleString("en", {
    signDisplay: "exceptZero",
    minimumFractionDigits: 2,
  });
}

/** @param {number} score White's, from 0 to 1. @param {string} label */
export function gauge(score, label) {
  const bar = make("div");
  bar.style.width = `${100 * score}%`;
  const words = `${label}: White would score ${Math.round(100 * score)}%`;
  return [make("div", "gauge", bar), make("p", "quiet", words)];
}
