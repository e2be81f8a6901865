// @ts-check
// The page of one draft: its text beside its board, kept in step, and then its ratings and versions.

import { call, explain } from "./api.js";
import { ArrayBoard } from "./array.js";
import { button, download, fill, make } from "./dom.js";
import { Editor } from "./editor.js";
import { Jobs } from "./jobs.js";
import { Lines } from "./lines.js";
import { Versions } from "./versions.js";
import { Workbench } from "./workbench.js";

/** @typedef {import("./editor.js").Fault} Fault */
/** @typedef {{text: string, section: string | null, folder?: string, saved?: string}} Draft */
/**
 * @typedef {object} Examined
 * @property {string} text
 * @property {string[]} sections
 * @property {string | null} section
 * @property {Fault[]} faults
 * @property {import("./api.js").Card | null} card
 * @property {import("./workbench.js").PieceMoves[] | null} pieces
 */

const TYPING_PAUSE_MILLISECONDS = 80;
const TIMES = {
  20: "20 seconds",
  60: "1 minute",
  180: "3 minutes",
  600: "10 minutes",
  1800: "30 minutes",
  3600: "1 hour",
  28800: "8 hours",
};

export class Workshop {
  #title = make("h1");
  #faults = make("ul", { className: "faults", role: "status" });
  #problem = make("p", { className: "problem", role: "alert" });
  #note = make("p", { className: "quiet", role: "status" });
  #stage = make("div", "stage");
  #rules = make("ul");
  #array = new ArrayBoard();
  #workbench = new Workbench();
  #versions = new Versions();
  #jobs = new Jobs();
  #tabs = [
    button("Set up", () => this.#showStage(false)),
    button("Try it", () => this.#showStage(true)),
  ];
  #isTrying = false;
  /** The last text that could be played, and what was said of it. @type {Examined | null} */
  #sound = null;
  /** Requests go one at a time, so that each edit is made on the text that the last one left. */
  #queue = Promise.resolve();
  #examined = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */ #timer;
  #draft;
  #keep;
  #editor;

  /** @param {Draft} draft @param {() => void} keep Stores the draft. @param {Record<string, string>} meanings @param {string[]} parents */
  constructor(draft, keep, meanings, parents) {
    this.#draft = draft;
    this.#keep = keep;
    this.#editor = new Editor(draft.text, meanings, parents);
    this.#editor.onChange = () => {
      draft.text = this.#editor.text;
      keep();
      fill(this.#note);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#examine(), TYPING_PAUSE_MILLISECONDS);
    };
    this.#array.onEdit = this.#workbench.onEdit = (edit) => this.#examine(edit);
    this.#versions.onOpen = (number) => this.#then(() => this.#open(number));
    this.#versions.onAdopt = (rules) =>
      this.#then(() => {
        this.#editor.text = rules;
        scrollTo(0, 0);
        return this.#save();
      });
    this.#jobs.onChange = () => this.#then(() => this.#showVersions());
  }

  /** @param {Element} page @param {AbortSignal} signal */
  show(page, signal) {
    const times = Object.entries(TIMES).map(([value, text]) =>
      make("option", { value, selected: value === "180" }, text)
    );
    const time = make("select", { name: "time", ariaLabel: "How long to take" }, ...times);
    const start = (/** @type {boolean} */ balances) =>
      this.#then(() => this.#start(Number(time.value), balances));
    const rate = button("Rate it", () => start(false));
    rate.className = "main";
    const saving = make(
      "p",
      "buttons",
      time,
      rate,
      button("Balance it", () => start(true)),
      button("Save", () => this.#then(() => this.#save())),
      button(
        "Download",
        () => download(`${this.#draft.section}.ini`, this.#draft.text, "text/plain"),
      ),
    );
    const writing = [
      this.#editor.element,
      this.#editor.meaning,
      this.#faults,
      saving,
      this.#problem,
      this.#note,
    ];
    const rules = make(
      "details",
      {},
      make("summary", {}, "The rules as they were read"),
      this.#rules,
    );
    fill(
      page,
      this.#title,
      make(
        "div",
        "workshop",
        make("div", "side", ...writing),
        make(
          "div",
          "side playing",
          make("p", "buttons tabs", ...this.#tabs),
          this.#stage,
          this.#workbench.element,
        ),
        make("div", "side", this.#jobs.element, this.#versions.element, rules),
      ),
    );
    this.#examine();
    this.#jobs.follow(signal);
  }

  /** @param {() => Promise<unknown>} work */
  #then(work) {
    this.#queue = this.#queue.then(work).then(
      () => {},
      (error) => fill(this.#problem, explain(error)),
    );
  }

  /** Checks the text, after making an edit in it if one is given. @param {object} [edit] */
  #examine(edit) {
    this.#then(async () => {
      const { text, section } = this.#draft;
      if (!edit && JSON.stringify([text, section]) === this.#examined) return;
      /** @type {Examined} */
      const examined = await call("studio/draft", { body: { text, section, edit } });
      // What has been typed meanwhile must not be lost. It is about to be examined itself.
      if (text !== this.#draft.text) return edit && this.#examine(edit);
      if (edit) this.#editor.text = examined.text;
      this.#draft.section = examined.section;
      this.#examined = JSON.stringify([this.#draft.text, examined.section]);
      this.#keep();
      this.#take(examined);
    });
  }

  /** @param {Examined} examined */
  #take(examined) {
    const { sections, section, faults, card, pieces } = examined;
    const chooser = make(
      "select",
      { ariaLabel: "The variant" },
      ...sections.map((value) => make("option", { value, selected: value === section }, value)),
    );
    chooser.onchange = () => {
      this.#draft.section = chooser.value;
      this.#examine();
    };
    fill(this.#title, sections.length > 1 ? chooser : section ?? "A new variant");
    fill(this.#problem);
    this.#editor.mark(faults);
    const row = (/** @type {Fault} */ { is_error, line, message, help }) =>
      make(
        "li",
        is_error ? "error" : "warning",
        line !== null && button(`Line ${line}`, () => this.#editor.goTo(line)),
        message,
        help && make("span", "quiet", ` (${help})`),
      );
    fill(this.#faults, ...faults.map(row));
    this.#stage.classList.toggle("stale", !card);
    if (!card || !pieces) return;
    this.#sound = examined;
    this.#array.show(card, pieces.map(({ letter }) => letter));
    this.#workbench.show(card, pieces);
    fill(this.#rules, ...card.rules.map((sentence) => make("li", {}, sentence)));
    this.#showStage(this.#isTrying);
  }

  /** @param {boolean} isTrying */
  #showStage(isTrying) {
    this.#isTrying = isTrying;
    this.#tabs.forEach((tab, nth) => tab.ariaPressed = `${nth === Number(isTrying)}`);
    if (!isTrying || !this.#sound?.card) return fill(this.#stage, this.#array.element);
    const { text, section, card } = this.#sound;
    const lines = new Lines(
      card,
      (game) => call("studio/draft/board", { body: { text, section, ...game } }),
    );
    const random = button("Random move", () => {
      const { moves = [], ending } = lines.shown.known ?? {};
      if (!ending && moves.length) {
        lines.play([moves[Math.floor(Math.random() * moves.length)].uci]);
      }
    });
    lines.controls.firstElementChild?.append(random);
    fill(
      this.#stage,
      lines.board.element,
      make("div", "side", lines.status, lines.problem, lines.controls, lines.moves),
    );
    lines.load("");
  }

  async #save() {
    const { text, section } = this.#draft;
    /** @type {{folder: string, number: number}} */
    const version = await call("studio/variants", { body: { text, section } });
    Object.assign(this.#draft, { folder: version.folder, saved: text });
    this.#keep();
    fill(this.#problem);
    fill(this.#note, `Saved as variants/${version.folder}/${version.number}.ini`);
    await this.#showVersions();
    return version;
  }

  /** @param {number} seconds @param {boolean} balances */
  async #start(seconds, balances) {
    await this.#jobs.ask("jobs", { ...await this.#save(), seconds, balances });
    this.#jobs.element.scrollIntoView({ block: "nearest" });
  }

  async #showVersions() {
    if (this.#draft.folder) await this.#versions.show(this.#draft.folder);
  }

  /** Puts a version in the editor, from where undo brings the draft back. @param {number} number */
  async #open(number) {
    /** @type {Draft} */
    const { text, section } = await call(
      `studio/variants/${encodeURIComponent(this.#draft.folder ?? "")}/${number}`,
    );
    Object.assign(this.#draft, { section, saved: text });
    this.#editor.text = text;
    scrollTo(0, 0);
  }
}
