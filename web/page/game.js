// @ts-check
// One seat's page. All that it shows comes from the seat's view.

import { call, explain, Refusal } from "./api.js";
import { Board } from "./board.js";
import { showDesk } from "./desk.js";
import { button, fill, make, pause } from "./dom.js";
import { guide, showPiece } from "./guide.js";

/** @typedef {import("./api.js").Advice} Advice */
/** @typedef {import("./api.js").Move} Move */
/** @typedef {import("./api.js").Run} Run */
/** @typedef {import("./api.js").Update} Update */

const RETRY_MILLISECONDS = 2000;
const PROMPTS = { move: "Your move", order: "Which officer moves?", report: "Send one report" };

/** The links to the other people's seats, for whoever started the game. @param {string} token */
function invitations(token) {
  /** @type {import("./api.js").Invitation[]} */
  const seats = JSON.parse(sessionStorage.getItem(`invitations-${token}`) ?? "[]");
  const rows = seats.map((seat) => {
    const value = new URL(`#/seats/${seat.token}`, location.href).href;
    const link = make("input", { value, readOnly: true, onfocus: () => link.select() });
    return make("label", {}, `Send this link to ${seat.label}`, link);
  });
  return rows.length > 0 && make("div", "invitations", ...rows);
}

class Game {
  /** The index in the view's history of the moment that is shown. */
  #shown = 0;
  #showsEvaluation = sessionStorage.getItem("evaluation") === "true";
  #status = make("p", { className: "status", role: "status" });
  #problem = make("p", { className: "problem", role: "alert" });
  #evaluation = make("div", "evaluation");
  #words = make("ul", "words");
  #desk = make("div", "desk");
  #moves = make("div", "moves");
  #controls = make("div", "controls");
  #caption = make("p", "caption");
  #others = make("div", "others");
  #touched = make("div", "touched");
  /** @type {string} */ #token;
  /** @type {Run} */ #run;
  /** @type {Update} */ #update;
  #board;

  /** @param {Element} page @param {string} token @param {Run} run @param {Update} update */
  constructor(page, token, run, update) {
    [this.#token, this.#run, this.#update] = [token, run, update];
    this.#board = new Board(run, update.seat.is_black);
    this.#board.onMove = (move) => this.#play(move);
    this.#board.onTouch = (symbol) => showPiece(this.#touched, run, symbol);
    const title = make("h1", {}, run.name, make("small", "quiet", ` as ${update.seat.label}`));
    const parts = [
      this.#evaluation,
      this.#words,
      this.#desk,
      this.#moves,
      this.#controls,
      this.#touched,
    ];
    const side = make(
      "div",
      "card side",
      title,
      this.#status,
      this.#problem,
      invitations(token),
      ...parts,
    );
    const boards = make("div", {}, this.#board.element, this.#caption, this.#others);
    fill(page, make("div", "game", boards, side), guide(run));
    this.take(update);
  }

  get version() {
    return this.#update.version;
  }

  /** @param {string} text */
  complain(text) {
    fill(this.#problem, text);
  }

  /** @param {Update} update */
  take(update) {
    this.#update = update;
    const { view } = update;
    const waiting = view.desk || this.#run.fog
      ? "Waiting for the others…"
      : "Waiting for the reply…";
    const ending = view.ending &&
      `${view.ending.sentence} (${view.ending.result.replaceAll("1/2", "½")})`;
    fill(this.#status, ending ?? (view.asked ? PROMPTS[view.asked] : waiting));
    this.#status.dataset.state = view.ending ? "over" : view.asked ?? "waiting";
    showDesk(this.#desk, this.#run, view, (action) => this.#act(action));
    this.#showControls();
    this.step(Infinity);
    this.#evaluate();
  }

  /** @param {number} plies */
  step(plies) {
    const { view, seat } = this.#update;
    const last = view.history.length - 1;
    this.#shown = Math.max(0, Math.min(last, this.#shown + plies));
    const { boards: [main, ...others], words = [] } = view.history[this.#shown];
    this.#board.show(main, this.#shown === last ? view.moves : []);
    fill(this.#caption, view.captions[0]);
    fill(
      this.#others,
      ...others.map((frame, nth) =>
        make(
          "div",
          {},
          new Board(this.#run, seat.is_black).show(frame).element,
          make("p", "caption", view.captions[nth + 1]),
        )
      ),
    );
    // What was seen just after one's own move is listed, since the reply may have hidden it again.
    const before = view.history[this.#shown - 1];
    const isReply = view.history[this.#shown].san === "?" && before?.san;
    const glimpses = isReply
      ? (before.words ?? []).filter((text) => !words.includes(text) && text.startsWith("Your"))
      : [];
    fill(
      this.#words,
      ...glimpses.map((text) => make("li", "quiet", `Before the reply: ${text}.`)),
      ...words.map((text) => make("li", {}, `${text}.`)),
    );
    this.#showMoves();
  }

  #showMoves() {
    const { history, black_began } = this.#update.view;
    const cells = history.slice(1).flatMap(({ san }, index) => {
      const ply = index + Number(black_began);
      const move = button(san, () => this.step(index + 1 - this.#shown));
      move.classList.toggle("current", index + 1 === this.#shown);
      const number = (ply % 2 === 0 || index === 0) &&
        make("span", "quiet", `${Math.floor(ply / 2) + 1}.`);
      return [number, index === 0 && black_began && make("span"), move];
    });
    fill(this.#moves, ...cells);
    this.#moves.hidden = history.length < 2;
    const current = this.#moves.querySelector(".current");
    if (current instanceof HTMLElement) {
      this.#moves.scrollTop = current.offsetTop - this.#moves.clientHeight / 2;
    }
  }

  #showControls() {
    const { view } = this.#update;
    const isPlaying = !view.ending;
    const pass = view.moves.find((move) => move.from === null);
    const resign = button("Resign", () => {
      if (resign.className) this.#act({ action: "resign" });
      Object.assign(resign, { className: "main", textContent: "Really resign?" });
    });
    resign.onblur = () => Object.assign(resign, { className: "", textContent: "Resign" });
    const evaluation = button("Evaluation", () => {
      this.#showsEvaluation = !this.#showsEvaluation;
      sessionStorage.setItem("evaluation", evaluation.ariaPressed = `${this.#showsEvaluation}`);
      this.#evaluate();
    });
    evaluation.ariaPressed = `${this.#showsEvaluation}`;
    /** @type {[string, string, number][]} */
    const steps = [["«", "Start", -Infinity], ["‹", "Back", -1], ["›", "Forward", 1], [
      "»",
      "End",
      Infinity,
    ]];
    const stepper = steps.map(([sign, ariaLabel, plies]) =>
      Object.assign(button(sign, () => this.step(plies)), { ariaLabel })
    );
    const mayAsk = isPlaying && view.may_ask_advice;
    fill(
      this.#controls,
      make("p", "buttons steps", ...stepper, button("Flip", () => this.#board.flip())),
      make(
        "p",
        "buttons",
        pass && button("Pass", () => this.#play(pass)),
        !this.#run.fog && button("Undo", () => this.#act({ action: "undo" }), view.may_undo),
        mayAsk && button("Hint", () => this.#hint(), view.asked !== null),
        mayAsk && !view.desk && evaluation,
        isPlaying && resign,
        !(isPlaying && this.#run.fog) &&
          make("a", { className: "button", href: `api/seats/${this.#token}/pgn` }, "PGN"),
        !isPlaying &&
          make("a", { className: "button main", href: `#/runs/${this.#run.id}` }, "New game"),
      ),
      view.moves.length > 0 && this.#typedMove(),
    );
  }

  #typedMove() {
    const input = make("input", {
      placeholder: "Or type a move",
      ariaLabel: "Type a move",
      autocapitalize: "off",
    });
    const bare = (/** @type {string} */ text) => text.trim().replace(/[+#]$/, "");
    input.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      const { moves } = this.#update.view;
      const move = moves.find(({ uci }) => uci === input.value.trim()) ??
        moves.find(({ san }) => bare(san) === bare(input.value));
      if (move) this.#play(move);
      else this.complain("That is not one of your legal moves.");
    };
    return input;
  }

  /** @template T @param {object} body @returns {Promise<T | undefined>} */
  async #act(body) {
    this.complain("");
    try {
      return await call(`seats/${this.#token}`, { body });
    } catch (error) {
      this.complain(explain(error));
      this.step(0);
    }
  }

  /** @param {Move} move */
  #play(move) {
    const { history } = this.#update.view;
    this.#board.show(history[history.length - 1].boards[0]);
    this.#act({ action: "move", move: move.uci });
  }

  /** Asks for advice, and gives nothing if the game has moved on meanwhile. */
  async #advice() {
    const { version } = this;
    /** @type {(Advice & {words?: string}) | undefined} */
    const advice = await this.#act({ action: "advice" });
    return version === this.version ? advice : undefined;
  }

  async #hint() {
    const advice = await this.#advice();
    if (!advice) return;
    this.step(Infinity);
    if (advice.hint) this.#board.suggest(advice.hint);
    fill(this.#status, `Try ${advice.words ?? advice.hint.san}`);
  }

  async #evaluate() {
    const { view } = this.#update;
    this.#evaluation.hidden = !this.#showsEvaluation || !view.may_ask_advice ||
      Boolean(view.ending || view.desk);
    const advice = !this.#evaluation.hidden && view.asked && await this.#advice();
    if (!advice) return;
    const share = 50 * (1 + advice.value);
    const bar = make("div");
    bar.style.width = `${share}%`;
    const pawns = (advice.centipawns / 100).toLocaleString("en", {
      signDisplay: "exceptZero",
      minimumFractionDigits: 2,
    });
    fill(
      this.#evaluation,
      make("div", "gauge", bar),
      make("p", "quiet", `${pawns}: White would score ${Math.round(share)}%`),
    );
  }
}

/** @param {Element} page @param {string} token @param {Run[]} runs @param {AbortSignal} signal */
export async function sitDown(page, token, runs, signal) {
  /** @type {Update} */
  const first = await call(`seats/${token}`, { signal });
  const game = new Game(page, token, runs[first.run], first);
  addEventListener("keydown", ({ key, target }) => {
    const plies = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (plies && !(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) {
      game.step(plies);
    }
  }, { signal });
  let wasCutOff = false;
  while (!signal.aborted) {
    try {
      /** @type {Update} */
      const update = await call(`seats/${token}?after=${wasCutOff ? 0 : game.version}`, { signal });
      if (wasCutOff) game.complain("");
      wasCutOff = false;
      if (update.version !== game.version) game.take(update);
    } catch (error) {
      game.complain(explain(error));
      if (error instanceof Refusal) return;
      wasCutOff = true;
      await pause(RETRY_MILLISECONDS);
    }
  }
}
