// @ts-check
// One seat's page. All that it shows comes from the seat's view.

import { call, explain, Refusal, stored } from "./api.js";
import { Board } from "./board.js";
import { showDesk } from "./desk.js";
import { button, download, fill, link, make, onArrows, stepper } from "./dom.js";
import { gauge, pawns } from "./evaluation.js";
import { guide, showPiece } from "./guide.js";
import { remember, showInvitations } from "./invitations.js";
import { Guesses, SetUp } from "./ranks.js";

/** @typedef {import("./api.js").Advice} Advice */
/** @typedef {import("./api.js").Move} Move */
/** @typedef {import("./api.js").Run} Run */
/** @typedef {import("./api.js").Update} Update */

/** How long the server may hold a request for the reply to one's own act. */
const HOLD_MILLISECONDS = 2000;
/** The pauses between other requests: while another seat is asked, and while one's own is. */
const [WAITING_MILLISECONDS, IDLE_MILLISECONDS] = [400, 2000];
/** A second click sooner than this is half of a double click, and does nothing. */
const CONFIRM_MILLISECONDS = 500;
const PROMPTS = {
  move: "Your move",
  order: "Which officer moves?",
  report: "Send one report",
  "set-up": "Arrange your pieces: move one, or swap two",
};

class Game {
  /** The index in the view's history of the moment that is shown. */
  #shown = 0;
  #showsEvaluation = stored("evaluation") === true;
  #status = make("p", { className: "status", role: "status" });
  /** The result again, above the board, since on a phone the status is below it. */
  #banner = make("p", { className: "banner", ariaHidden: "true" });
  #deskTouchedAt = 0;
  #problem = make("p", { className: "problem", role: "alert" });
  #evaluation = make("div", "evaluation");
  #words = make("ul", "words");
  #desk = make("div", "desk");
  #moves = make("div", "moves");
  #controls = make("div", "side");
  #caption = make("p", "caption");
  #others = make("div", "others");
  #touched = make("div", { className: "touched", onclick: () => fill(this.#touched) });
  /** It is never replaced, so that it keeps the focus from move to move. */
  #typed = make("input", {
    placeholder: "Or type a move",
    ariaLabel: "Type a move",
    autocapitalize: "off",
  });
  #isEvaluating = false;
  /** Called after the person has acted. */
  onAct = () => {};
  /** @type {string} */ #token;
  /** @type {Run} */ #run;
  /** @type {Update} */ #update;
  #board;
  /** @type {SetUp} */ #setUp;
  /** @type {Guesses} */ #guesses;

  /** @param {Element} page @param {string} token @param {Run} run @param {Update} update */
  constructor(page, token, run, update) {
    [this.#token, this.#run, this.#update] = [token, run, update];
    this.#board = new Board(run, update.seat.is_black);
    [this.#setUp, this.#guesses] = [new SetUp(run), new Guesses(token)];
    this.#board.onMove = (move, target) =>
      this.#update.view.asked === "set-up" ? this.#rearrange(move, target) : this.#play(move);
    this.#board.onTouch = (symbol, origin) => this.#touch(symbol, origin);
    this.#board.guessOf = (unknown) => this.#guesses.of(unknown);
    const title = make("h1", {}, run.name, make("small", "quiet", ` as ${update.seat.label}`));
    const parts = [
      this.#evaluation,
      this.#words,
      this.#desk,
      this.#moves,
      make("div", "controls", this.#controls, this.#typed),
      this.#touched,
    ];
    const invitations = make("div", "invitations");
    showInvitations(invitations, token).catch((error) => this.complain(explain(error)));
    this.#typed.onkeydown = ({ key }) => {
      if (key === "Enter") this.#playTyped();
    };
    const side = make(
      "div",
      "card side",
      title,
      this.#status,
      this.#problem,
      invitations,
      ...parts,
    );
    const boards = make("div", {}, this.#banner, this.#board.element, this.#caption, this.#others);
    fill(page, make("div", "game", boards, side), guide(run));
    this.take(update);
  }

  get isAsked() {
    return this.#update.view.asked !== null;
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
    const waiting = view.desk || this.#run.fog && !this.#run.has_hidden_ranks
      ? "Waiting for the others…"
      : "Waiting for the reply…";
    const ending = view.ending &&
      `${view.ending.sentence} (${view.ending.result.replaceAll("1/2", "½")})`;
    fill(this.#status, ending ?? (view.asked ? PROMPTS[view.asked] : waiting));
    this.#status.dataset.state = view.ending ? "over" : view.asked ?? "waiting";
    if (ending && !this.#banner.textContent) scrollTo(0, 0);
    fill(this.#banner, ending);
    showDesk(this.#desk, this.#run, view, (action) => {
      // The others may answer before the second half of a double tap, which would spend another turn.
      if (Date.now() - this.#deskTouchedAt < CONFIRM_MILLISECONDS) return;
      this.#deskTouchedAt = Date.now();
      this.#act(action);
    });
    this.#showControls();
    this.step(Infinity);
    if (view.asked === "set-up" && this.#setUp.isEmpty) this.#suggestSetUp();
  }

  /** @param {string} symbol @param {number | string} origin */
  #touch(symbol, origin) {
    const [shown] = this.#update.view.history[this.#shown].boards;
    const unknown = shown.unknown?.find(({ square }) => square === origin);
    if (unknown) this.#guesses.ask(this.#touched, this.#run, unknown, () => this.#board.repaint());
    else showPiece(this.#touched, this.#run, symbol);
  }

  async #suggestSetUp() {
    /** @type {{placements: string} | undefined} */
    const answer = await this.#ask({ action: "suggest-set-up" });
    if (answer) this.#setUp.read(answer.placements, this.#update.seat.is_black);
    this.#guesses.clear();
    this.step(0);
  }

  /** @param {Move} move @param {number} target */
  #rearrange(move, target) {
    this.#setUp.swap(Number(move.from), target);
    this.step(0);
  }

  /** @param {number} plies */
  step(plies) {
    const { view, seat } = this.#update;
    const last = view.history.length - 1;
    this.#shown = Math.max(0, Math.min(last, this.#shown + plies));
    const { boards: [main, ...others], words = [] } = view.history[this.#shown];
    // A set-up that has been sent stays in view while the other side finishes its own.
    const isSettingUp = last === 0 && !main.unknown && !view.ending && view.asked !== "move" &&
      !this.#setUp.isEmpty;
    if (isSettingUp) {
      this.#board.show(
        this.#setUp.over(main),
        view.set_up_squares && this.#setUp.moves(view.set_up_squares),
      );
    } else this.#board.show(main, this.#shown === last ? view.moves : []);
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
    this.#evaluate();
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
    let askedAt = 0;
    const resign = button("Resign", () => {
      if (!resign.className) askedAt = performance.now();
      else if (performance.now() - askedAt > CONFIRM_MILLISECONDS) this.#act({ action: "resign" });
      Object.assign(resign, { className: "main", textContent: "Really resign?" });
    });
    resign.onblur = () => Object.assign(resign, { className: "", textContent: "Resign" });
    const evaluation = button("Evaluation", () => {
      this.#showsEvaluation = !this.#showsEvaluation;
      evaluation.ariaPressed = `${stored("evaluation", this.#showsEvaluation)}`;
      this.#evaluate();
    });
    evaluation.ariaPressed = `${this.#showsEvaluation}`;
    const { key, fog, is_offline } = this.#run;
    const isArranging = view.asked === "set-up";
    const mayAsk = isPlaying && view.may_ask_advice && !isArranging;
    const begin = button(
      "Begin with these",
      () => this.#act({ action: "set-up", placements: this.#setUp.text }),
    );
    begin.className = "main";
    fill(
      this.#controls,
      isArranging &&
        make("p", "buttons", begin, button("Another of the net's", () => this.#suggestSetUp())),
      make(
        "p",
        "buttons steps",
        ...stepper((plies) => this.step(plies)),
        button("Flip", () => this.#board.flip()),
      ),
      make(
        "p",
        "buttons",
        pass && button("Pass", () => this.#play(pass)),
        !this.#run.fog && button("Undo", () => this.#act({ action: "undo" }), view.may_undo),
        mayAsk && button("Hint", () => this.#hint(), view.asked !== null),
        mayAsk && !view.desk && evaluation,
        isPlaying && resign,
        !(isPlaying && fog) && button("PGN", () => this.#savePgn()),
        !isPlaying && !fog && !is_offline && link("Analyse", `#/analysis/${key}/${this.#token}`),
        !isPlaying && link("New game", `#/runs/${key}`, "main"),
      ),
    );
    this.#typed.hidden = !isPlaying || isArranging || Boolean(view.desk && !view.moves.length);
  }

  async #savePgn() {
    /** @type {string | undefined} */
    const text = await this.#ask({ action: "pgn" });
    if (text) download("game.pgn", text, "application/x-chess-pgn");
  }

  async #playTyped() {
    const text = this.#typed.value.trim();
    const bare = (/** @type {string} */ name) => name.replace(/[+#]$/, "");
    const move = this.#update.view.moves.find(({ uci, san }) =>
      uci === text || bare(san) === bare(text)
    );
    this.#typed.value = "";
    if (!await this.#act(move ? { action: "move", move: move.uci } : { action: "type", text })) {
      this.#typed.value ||= text;
    }
  }

  /** @template T @param {object} body @returns {Promise<T | undefined>} */
  async #ask(body) {
    try {
      return await call(`seats/${this.#token}`, { body });
    } catch (error) {
      this.complain(explain(error));
    }
  }

  /** Does something that changes the game, and gives whether it was taken. @param {object} body */
  async #act(body) {
    this.complain("");
    const isTaken = Boolean(await this.#ask(body));
    if (isTaken) this.onAct();
    else this.step(0);
    return isTaken;
  }

  /** @param {Move} move */
  #play(move) {
    const { history } = this.#update.view;
    this.#board.show(history[history.length - 1].boards[0]);
    if (matchMedia("(max-width: 50rem)").matches) fill(this.#touched);
    this.#act({ action: "move", move: move.uci });
  }

  /** Asks for advice, and gives nothing if the game has moved on meanwhile. */
  async #advice() {
    const { version } = this;
    /** @type {(Advice & {words?: string}) | undefined} */
    const advice = await this.#ask({ action: "advice" });
    return version === this.version ? advice : undefined;
  }

  async #hint() {
    const advice = await this.#advice();
    if (!advice) return;
    this.step(Infinity);
    if (advice.hint) this.#board.suggest(advice.hint);
    fill(this.#status, `Try ${advice.words ?? advice.hint.san}`);
  }

  /** Follows the position that is shown. In the fog only the present can be judged, on one's own turn. */
  async #evaluate() {
    const { view } = this.#update;
    this.#evaluation.hidden = !this.#showsEvaluation || !view.may_ask_advice ||
      Boolean(view.ending || view.desk);
    fill(this.#evaluation, make("div", "gauge"), make("p", "quiet", "…"));
    const [plies, version] = [this.#shown, this.version];
    const isPresent = plies === view.history.length - 1;
    if (
      this.#evaluation.hidden || this.#isEvaluating ||
      this.#run.fog && !(isPresent && view.asked === "move")
    ) return;
    this.#isEvaluating = true;
    const body = this.#run.fog ? { action: "advice" } : { action: "evaluate", plies };
    /** @type {Advice | null} */
    const advice = await call(`seats/${this.#token}`, { body }).catch(() => null);
    this.#isEvaluating = false;
    if (plies !== this.#shown || version !== this.version) this.#evaluate();
    else if (advice) fill(this.#evaluation, ...gauge((1 + advice.value) / 2, pawns(advice)));
  }
}

/** @param {Element} page @param {string} token @param {Run[]} runs @param {AbortSignal} signal */
export async function sitDown(page, token, runs, signal) {
  /** @type {Update} */
  const first = await call(`seats/${token}`, { signal });
  const game = new Game(page, token, runs[first.run], first);
  if (!runs[first.run].is_offline) remember(token);
  onArrows((plies) => game.step(plies), signal);
  // A browser has six connections for a server, so a page holds one only just after it has acted.
  let [holdUntil, wake] = [performance.now() + HOLD_MILLISECONDS, () => {}];
  game.onAct = () => {
    holdUntil = performance.now() + HOLD_MILLISECONDS;
    wake();
  };
  document.addEventListener("visibilitychange", () => wake(), { signal });
  for (let wasCutOff = false; !signal.aborted;) {
    const wait = Math.max(0, Math.round(holdUntil - performance.now()));
    try {
      /** @type {Update} */
      const update = await call(`seats/${token}?after=${game.version}&wait=${wait}`, { signal });
      if (wasCutOff) game.complain("");
      wasCutOff = false;
      if (update.version !== game.version && !signal.aborted) game.take(update);
    } catch (error) {
      game.complain(explain(error));
      if (error instanceof Refusal) return;
      wasCutOff = true;
    }
    if (!wasCutOff && performance.now() < holdUntil) continue;
    await new Promise((resolve) => {
      wake = () => resolve(null);
      setTimeout(wake, game.isAsked || wasCutOff ? IDLE_MILLISECONDS : WAITING_MILLISECONDS);
    });
  }
}
