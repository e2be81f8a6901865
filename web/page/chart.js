// @ts-check
// A small chart of shares from 0 to 1, with a rule at a half.

import { draw } from "./dom.js";

const [WIDTH, HEIGHT] = [400, 90];

/**
 * @typedef {object} Series
 * @property {string} kind Its CSS class.
 * @property {[number, number][]} points Each from 0 to 1 across, and from 0 to 1 up.
 * @property {boolean} [isClosed] Whether the points outline an area.
 */

/** @param {string} label @param {Series[]} series */
export function chart(label, series) {
  /** @type {Series} */
  const half = { kind: "half", points: [[0, 0.5], [1, 0.5]] };
  const shapes = [...series, half].map(({ kind, points, isClosed }) =>
    draw(isClosed ? "polygon" : "polyline", {
      class: kind,
      points: points.map(([x, y]) => `${x * WIDTH},${(1 - y) * HEIGHT}`).join(" "),
    })
  );
  const box = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none" };
  return draw("svg", { ...box, class: "chart", role: "img", "aria-label": label }, ...shapes);
}
