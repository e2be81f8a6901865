// @ts-check
// What a run's net and its games say of the analysis board: best lines, openings, and a game's mistakes.

import { call, explain } from "./api.js";
import { chart } from "./chart.js";
import { button, fill, make, percent } from "./dom.js";
import { gauge, pawns } from "./evaluation.js";

/** @typedef {import("./api.js").Estimate} Estimate */
/** @typedef {{moves: string[], san: string[], white_score: number, centipawns: number, mate: number | null}} Variation */
/** @typedef {{ply: number, san: string, best: string, white_score: number, loss: number}} Judgement */

/** A quick answer comes first, and a better one if the position is still shown. */
const SEARCH_MILLISECONDS = [150, 1500];
const SHOWN_PLIES = 8;
const SHOWN_MISTAKES = 5;
const SHOWN_OPENINGS = 8;

export class Insight {
  evaluation = make("div", "evaluation");
  bestLines = make("div", "best-lines");
  openings = make("div", "openings");
  review = make("div", "review");
  #isSearching = false;
  #lines;
  #route;
  #signal;

  /** @param {import("./lines.js").Lines} lines @param {string} route @param {AbortSignal} signal */
  constructor(lines, route, signal) {
    this.#lines = lines;
    this.#route = route;
    this.#signal = signal;
  }

  /** @template T @param {string} what @param {object} body @returns {Promise<T>} */
  #ask(what, body) {
    return call(`${this.#route}/${what}`, { body, signal: this.#signal });
  }

  /** Follows the position that is shown. One search runs at a time, however fast a person steps. */
  async follow() {
    fill(this.evaluation);
    fill(this.bestLines);
    this.#explore().catch(() => fill(this.openings));
    if (this.#isSearching) return;
    this.#isSearching = true;
    try {
      for (let round = 0; round < SEARCH_MILLISECONDS.length;) {
        const { shown } = this.#lines;
        /** @type {{depth: number | null, lines: Variation[]}} */
        const found = await this.#ask("lines", {
          ...this.#lines.game(),
          milliseconds: SEARCH_MILLISECONDS[round],
        });
        round = shown === this.#lines.shown ? round + 1 : 0;
        if (round) this.#showLines(found.lines, found.depth);
      }
    } catch (error) {
      fill(this.bestLines, make("p", "quiet", explain(error)));
    }
    this.#isSearching = false;
  }

  /** @param {Variation[]} lines @param {number | null} depth */
  #showLines(lines, depth) {
    if (!lines.length) return;
    const label = pawns(lines[0]) + (depth ? ` at depth ${depth}` : "");
    fill(this.evaluation, ...gauge(lines[0].white_score, label));
    const row = (/** @type {Variation} */ line) => {
      const words = line.san.slice(0, SHOWN_PLIES).join(" ");
      const play = button("", () => this.#lines.play([line.moves[0]]));
      fill(play, make("b", {}, pawns(line)), make("span", {}, words));
      return play;
    };
    fill(this.bestLines, ...lines.map(row));
  }

  async #explore() {
    const { shown } = this.#lines;
    /** @type {{source: string, moves: {uci: string, games: number, white_score: Estimate}[]}} */
    const { source, moves } = await this.#ask("openings", this.#lines.game());
    if (shown !== this.#lines.shown) return;
    const rows = moves.slice(0, SHOWN_OPENINGS).map(({ uci, games, white_score }) => {
      const san = shown.known?.moves.find((move) => move.uci === uci)?.san ?? uci;
      const interval = ` ${percent(white_score.low)} to ${percent(white_score.high)}`;
      return make(
        "tr",
        {},
        make("td", {}, button(san, () => this.#lines.play([uci]))),
        make("td", {}, games.toLocaleString("en")),
        make("td", {}, percent(white_score.value), make("small", "quiet", interval)),
      );
    });
    const headings = ["Move", "Games", "White's score"].map((text) => make("th", {}, text));
    if (!rows.length) return fill(this.openings);
    fill(
      this.openings,
      make("h2", {}, `In ${source}`),
      make("table", {}, make("tr", {}, ...headings), ...rows),
    );
  }

  /** Draws the graph of the line that is shown, and lists its worst mistakes. */
  async reviewLine() {
    const line = this.#lines.line();
    if (line.length < 2) return fill(this.review, make("p", "quiet", "There are no moves yet."));
    fill(this.review, make("p", "quiet", "Going through the game…"));
    try {
      /** @type {{white_score: number, moves: Judgement[], mistakes: Judgement[]}} */
      const found = await this.#ask("review", this.#lines.game(line[line.length - 1]));
      const scores = [found, ...found.moves].map(({ white_score }) => white_score);
      /** @type {[number, number][]} */
      const points = scores.map((score, ply) => [ply / found.moves.length, score]);
      const graph = chart("White's expected score after each move", [
        { kind: "whites", points: [[0, 0], ...points, [1, 0]], isClosed: true },
      ]);
      graph.addEventListener("click", ({ clientX }) => {
        const { left, width } = graph.getBoundingClientRect();
        this.#lines.show(line[Math.round((clientX - left) / width * found.moves.length)]);
      });
      const rows = found.mistakes.slice(0, SHOWN_MISTAKES).map(({ ply, san, best, loss }) => {
        const words = `${san} lost ${Math.round(100 * loss)} points; ${best} was better`;
        return button(words, () => this.#lines.show(line[ply - 1]));
      });
      const heading = rows.length ? "The worst mistakes" : "No move lost 10 points of score";
      fill(this.review, graph, make("h2", {}, heading), ...rows);
    } catch (error) {
      fill(this.review, make("p", "quiet", explain(error)));
    }
  }
}
