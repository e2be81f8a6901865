// @ts-check
// The analysis board, for a run or for a built-in variant that has none.

import { call } from "./api.js";
import { button, fill, link, make, onArrows } from "./dom.js";
import { guide } from "./guide.js";
import { Insight } from "./insight.js";
import { Lines } from "./lines.js";

/** @typedef {import("./api.js").Run} Run */

/** @param {Element} page @param {Run[]} runs @param {AbortSignal} signal */
export async function chooseSubject(page, runs, signal) {
  /** @type {import("./api.js").BuiltIn[]} */
  const variants = await call("variants", { signal });
  const options = variants.map(({ name }) => make("option", {}, name));
  const select = make("select", {}, make("option", {}, ""), ...options);
  select.onchange = () => location.hash = `#/analysis/${select.value}`;
  const named = (/** @type {Run} */ run) => run.shipped ? run.name : run.folder ?? run.name;
  fill(
    page,
    make("h1", {}, "Analyse a position or a game"),
    make(
      "div",
      "card side",
      make("p", "buttons", ...runs.map((run) => link(named(run), `#/analysis/${run.key}`))),
      make("label", {}, "Or a variant that has no net, on a board alone", select),
    ),
  );
}

/**
 * @param {Element} page
 * @param {Run | string} subject A run, or the name of a built-in variant.
 * @param {string | undefined} token The seat whose game is to be reviewed.
 * @param {AbortSignal} signal
 */
export async function showAnalysis(page, subject, token, signal) {
  const hasNet = typeof subject !== "string";
  const path = hasNet ? `runs/${subject.key}` : `variants/${encodeURIComponent(subject)}`;
  /** @type {import("./api.js").Card} */
  const card = hasNet ? subject : await call(path, { signal });
  const lines = new Lines(card, (body) => call(`analysis/${path}/board`, { body, signal }));
  const insight = new Insight(lines, `analysis/${path}`, signal);
  const fen = make("input", { readOnly: true, ariaLabel: "FEN", onfocus: () => fen.select() });
  lines.onShow = () => {
    fen.value = lines.shown.known?.fen ?? "";
    if (hasNet) insight.follow();
  };
  const pasted = make("textarea", {
    placeholder: "Paste a FEN or a PGN",
    ariaLabel: "A FEN or a PGN",
  });
  const mayReview = hasNet && !card.fog;
  const load = async (/** @type {string} */ text) => {
    if (!await lines.load(text)) return;
    fill(insight.review);
    if (mayReview && lines.shown.parent) insight.reviewLine();
  };
  const side = make(
    "div",
    "card side",
    make("h1", {}, card.name, make("small", "quiet", " analysis")),
    lines.status,
    lines.problem,
    hasNet ? make("div", "verdict-of-position", insight.evaluation, insight.bestLines) : make(
      "p",
      "quiet",
      "Rate this variant in the studio, and its net will show the best lines.",
    ),
    lines.moves,
    lines.controls,
    insight.review,
    insight.openings,
    fen,
    pasted,
    make(
      "p",
      "buttons",
      button("Load", () => load(pasted.value)),
      mayReview && button("Find the mistakes", () => insight.reviewLine()),
    ),
  );
  fill(page, make("div", "game", make("div", "pinned", lines.board.element), side), guide(card));
  onArrows((plies) => lines.step(plies), signal);
  await load(
    token ? await call(`seats/${encodeURIComponent(token)}`, { body: { action: "pgn" } }) : "",
  );
}
