// @ts-check
// A variant's versions, each with its change of rules and its verdict, and any two side by side.

import { call, explain } from "./api.js";
import { Board } from "./board.js";
import { button, download, fill, link, make, percent } from "./dom.js";
import { answers } from "./lobby.js";

/** @typedef {{change: string, rules: string, white_score: import("./api.js").Estimate, card: import("./api.js").Card}} Proposal */
/** @typedef {{key: string, values: (string | null)[]}} Change */
/**
 * @typedef {object} Version
 * @property {number} number
 * @property {string} path
 * @property {string} [problem]
 * @property {Change[] | null} [changes]
 * @property {{summary: string, proposals: Proposal[]} | null} [repair]
 * @property {string | null} [run]
 * @property {{answers: import("./api.js").Answer[], flags: string[]} | null} [verdict]
 */
/**
 * @typedef {object} Comparison
 * @property {string[]} names
 * @property {Change[] | null} changes
 * @property {{label: string, values: (string[] | null)[], difference: string[] | null, significant: boolean}[]} rows
 * @property {string[]} warnings
 */

/** @param {Change[]} changes */
function changeList(changes) {
  const row = (/** @type {Change} */ { key, values: [old, now] }) =>
    make(
      "li",
      {},
      make("code", {}, key),
      " ",
      old && make("del", {}, old),
      " ",
      make("ins", {}, now ?? "(not set)"),
    );
  return make("ul", "changes", ...changes.map(row));
}

/** @param {Comparison} comparison */
function comparisonTable({ names, changes, rows, warnings }) {
  const cell = (/** @type {string[] | null} */ texts) =>
    make("td", {}, texts?.[0] ?? "unknown", make("small", "quiet", texts?.[1]));
  const headings = ["", ...names, "Difference"].map((text) => make("th", {}, text));
  const lines = rows.map(({ label, values, difference, significant }) =>
    make(
      "tr",
      significant ? "significant" : "",
      make("td", {}, label),
      ...[...values, difference].map(cell),
    )
  );
  const clear = rows.filter(({ significant }) => significant).map(({ label }) =>
    label.split(",")[0]
  );
  return [
    make(
      "p",
      "status",
      clear.length
        ? `Larger than the noise: ${clear.join(", ")}.`
        : "No difference is larger than the noise.",
    ),
    changeList(changes ?? []),
    make("table", {}, make("tr", {}, ...headings), ...lines),
    make("p", "quiet", "Under each figure is its 95% interval."),
    ...warnings.map((warning) => make("p", "problem", `Take care: ${warning}.`)),
  ];
}

export class Versions {
  element = make("section", "versions");
  /** @type {(number: number) => void} */ onOpen = () => {};
  /** Called with the text of a proposal that is to be the next version. @type {(rules: string) => void} */ onAdopt =
    () => {};
  #problem = make("p", { className: "problem", role: "alert" });
  #comparison = make("div", "comparison side");
  #folder = "";
  #shown = "";

  /** @param {Promise<unknown>} work */
  #try(work) {
    fill(this.#problem);
    work.catch((error) => fill(this.#problem, explain(error)));
  }

  /** @param {Version} version */
  async #share({ run, number }) {
    /** @type {{page: string}} */
    const { page } = await call(`studio/shared/${run}`);
    download(`${this.#folder}-${number}.html`, page, "text/html");
  }

  /** @param {HTMLSelectElement[]} selects */
  async #compare(selects) {
    const versions = selects.map(({ value }) => ({ folder: this.#folder, number: Number(value) }));
    fill(
      this.#comparison,
      ...comparisonTable(await call("studio/comparison", { body: { versions } })),
    );
  }

  /** @param {Proposal} proposal */
  #proposal({ change, rules, white_score: { value, low, high }, card }) {
    const score = `White scores ${percent(value)} (${percent(low)} to ${percent(high)})`;
    const adopt = button("Make it the next version", () => this.onAdopt(rules));
    return make(
      "div",
      "proposal",
      new Board(card, false).element,
      make("div", "side", make("b", {}, change), make("p", "quiet", score), adopt),
    );
  }

  /** @param {Version} version */
  #card(version) {
    const { number, path, problem, changes, run, verdict, repair } = version;
    const flags = (verdict?.flags ?? []).map((flag) => make("b", "flag", flag));
    return make(
      "article",
      "card side version",
      make("h3", {}, `Version ${number}`, make("small", "quiet", path), ...flags),
      problem && make("pre", "problem", problem),
      changes && changeList(changes),
      verdict ? answers(verdict.answers) : make("p", "quiet", "It has no verdict yet."),
      repair && make("p", {}, repair.summary),
      ...(repair?.proposals ?? []).map((proposal) => this.#proposal(proposal)),
      make(
        "p",
        "buttons",
        button("Edit", () => this.onOpen(number)),
        run && link("Play", `#/runs/${run}`),
        run && link("Analyse", `#/analysis/${run}`),
        run && verdict && link("Report", `runs/${run}/report`),
        run && button("Share", () => this.#try(this.#share(version))),
      ),
    );
  }

  /** @param {string} folder */
  async show(folder) {
    /** @type {Version[]} */
    const versions = await call(`studio/variants/${encodeURIComponent(folder)}`);
    const shown = JSON.stringify(versions);
    if (shown === this.#shown) return;
    [this.#folder, this.#shown] = [folder, shown];
    const rated = versions.filter(({ verdict }) => verdict).map(({ number }) => `${number}`);
    const selects = rated.slice(-2).map((chosen) => {
      const options = rated.map((value) =>
        make("option", { value, selected: value === chosen }, `Version ${value}`)
      );
      return make("select", { ariaLabel: "A version to compare" }, ...options);
    });
    const compare = button("Compare", () => this.#try(this.#compare(selects)));
    fill(this.#comparison);
    fill(
      this.element,
      make("h2", {}, "Versions"),
      this.#problem,
      rated.length > 1 &&
        make("div", "card side", make("p", "buttons", ...selects, compare), this.#comparison),
      ...versions.reverse().map((version) => this.#card(version)),
    );
  }
}
