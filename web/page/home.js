// @ts-check
// The first page: this browser's games in progress, and the runs.

import { call, Refusal } from "./api.js";
import { Board } from "./board.js";
import { fill, link, make } from "./dom.js";
import { forget, remembered } from "./invitations.js";
import { facts, reportLink } from "./lobby.js";

/** @typedef {import("./api.js").Run} Run */

/** @param {string} token @param {Run[]} runs @param {AbortSignal} signal */
async function gameInProgress(token, runs, signal) {
  try {
    /** @type {import("./api.js").Update} */
    const { run, seat, view } = await call(`seats/${token}`, { signal });
    const state = view.asked ? "your turn" : "waiting";
    const words = `${runs[run].name} as ${seat.label}, move ${Math.ceil(view.history.length / 2)}`;
    return !view.ending &&
      make("li", {}, make("a", { href: `#/seats/${token}` }, words), `: ${state}`);
  } catch (error) {
    if (error instanceof Refusal) forget(token);
  }
}

/** @param {Run} run */
function runCard(run) {
  return make(
    "article",
    "card run",
    make("a", { href: `#/runs/${run.key}`, tabIndex: -1 }, new Board(run, false).element),
    make("h2", {}, run.name),
    make("p", "quiet", run.shipped ? "Shipped with Agoge" : run.folder),
    facts(run),
    make(
      "p",
      "buttons",
      link("Play", `#/runs/${run.key}`, "main"),
      link("Analyse", `#/analysis/${run.key}`),
      reportLink(run),
    ),
  );
}

/** @param {Element} page @param {Run[]} runs @param {boolean} isLost Whether the address named a run that is not served. @param {AbortSignal} signal */
export async function listRuns(page, runs, isLost, signal) {
  const games = make("section", "in-progress");
  fill(
    page,
    isLost && make("p", "problem", "This server does not offer the run that the link names."),
    games,
    make("h1", {}, "Choose a game"),
    make("div", "runs", ...runs.map(runCard)),
  );
  const tokens = Object.keys(remembered());
  const rows = await Promise.all(tokens.map((token) => gameInProgress(token, runs, signal)));
  if (rows.some(Boolean)) fill(games, make("h1", {}, "Games in progress"), make("ul", {}, ...rows));
}
