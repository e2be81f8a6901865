// @ts-check
// The form that starts a game.

import { call, explain } from "./api.js";
import { Board } from "./board.js";
import { fill, link, make, pause } from "./dom.js";
import { guide } from "./guide.js";
import { remember } from "./invitations.js";

/** @typedef {import("./api.js").Run} Run */

const LEVEL_POLL_MILLISECONDS = 1500;

/** @param {Run} run */
export function facts(run) {
  const games = run.training_games?.toLocaleString("en");
  const training = games ? `learned from ${games} games` : "not trained yet";
  return make(
    "p",
    "quiet",
    `${run.files}×${run.ranks}${
      run.has_hidden_ranks ? ", with hidden ranks" : run.fog ? ", in the fog" : ""
    }; ${training}`,
  );
}

/** @param {Run} run */
export function reportLink(run) {
  return run.has_report && link("Report", `runs/${run.key}/report`);
}

/** A verdict's answers, each with its first figure. @param {import("./api.js").Answer[]} all */
export function answers(all) {
  const cells = all.map(({ question, headline, is_flagged, evidence, figures: [figure] }) =>
    make(
      "div",
      {},
      make("dt", "quiet", question),
      make(
        "dd",
        is_flagged ? "problem" : "",
        make("b", {}, headline),
        evidence === "weak" && " (weak evidence)",
      ),
      figure && make("dd", "quiet", `${figure.label}: ${figure.value} (${figure.interval})`),
    )
  );
  return make("dl", "answers", ...cells);
}

/** @param {string} value @param {string} text */
function option(value, text) {
  return make("option", { value }, text);
}

/** Levels appear as they are measured. @param {Run} run @param {HTMLSelectElement} select @param {Element} note @param {AbortSignal} signal */
async function followLevels(run, select, note, signal) {
  const strongest = option("", "Strongest");
  select.append(strongest);
  for (;;) {
    /** @type {import("./api.js").Ladder} */
    const { levels, complete } = await call(`runs/${run.key}/levels`, { signal });
    for (const { level, elo, words: given } of levels.slice(select.length - 1)) {
      const words = given ??
        (level === 1
          ? "beginner"
          : `${Math.round(elo?.value ?? 0).toLocaleString("en")} Elo above level 1`);
      select.add(option(`${level}`, `Level ${level}: ${words}`), strongest);
      if (level <= 3 && !select.dataset.chosen) select.value = `${level}`;
    }
    // A lone level is a beginner, and would be a poor first opponent.
    if (complete && levels.length < 2 && !select.dataset.chosen) select.value = "";
    fill(note, !complete && "Higher levels are still being measured.");
    if (complete) return;
    await pause(LEVEL_POLL_MILLISECONDS);
  }
}

/** @param {Element} page @param {Run} run @param {AbortSignal} signal */
export function offerGame(page, run, signal) {
  const mine = make(
    "select",
    { name: "seat" },
    ...run.seats.map((seat) => option(seat.id, seat.label)),
  );
  const others = run.seats.map((seat) => {
    const select = make(
      "select",
      { name: seat.id },
      option("", "Agoge"),
      option("person", "A friend, by link"),
    );
    return { seat, select, row: make("label", {}, seat.label, select) };
  });
  const level = make("select", { name: "level", onchange: () => level.dataset.chosen = "yes" });
  const advice = make("input", {
    type: "checkbox",
    name: "advice",
    onchange: () => advice.dataset.chosen = "yes",
  });
  const [levelNote, problem] = [
    make("p", "quiet"),
    make("p", { className: "problem", role: "alert" }),
  ];
  const levelRow = make("label", {}, "Agoge's level", level);
  const people = () =>
    others.filter(({ seat, select }) => seat.id === mine.value || select.value).map(({ seat }) =>
      seat.id
    );
  const refresh = () => {
    for (const { seat, row } of others) {
      row.hidden = seat.id === mine.value || Boolean(run.is_offline);
    }
    levelRow.hidden = levelNote.hidden = people().length === run.seats.length;
    if (!advice.dataset.chosen) advice.checked = people().length === 1;
  };
  for (const select of [mine, ...others.map(({ select }) => select)]) select.onchange = refresh;
  refresh();
  const start = async () => {
    const body = {
      run: run.key,
      people: people(),
      level: Number(level.value) || undefined,
      advice: advice.checked,
    };
    /** @type {{seats: import("./api.js").Invitation[]}} */
    const { seats } = await call("games", { body });
    const own = seats.find(({ seat }) => seat === mine.value)?.token ?? "";
    if (!run.is_offline) remember(own, seats.filter(({ token }) => token !== own));
    location.hash = `#/seats/${own}`;
  };
  /** @param {unknown} error */
  const complain = (error) => fill(problem, explain(error));
  const form = make(
    "form",
    "card side",
    make("h1", {}, run.name),
    ...run.introduction.map((line) => make("p", {}, line)),
    facts(run),
    make("label", {}, "You play", mine),
    make("div", "seats", ...others.map(({ row }) => row)),
    levelRow,
    levelNote,
    make("label", "switch", advice, "Allow hints and evaluation"),
    make("p", "buttons", make("button", "main", "Start the game"), reportLink(run)),
    problem,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    start().catch(complain);
  };
  fill(page, make("div", "game", new Board(run, false).element, form), guide(run));
  followLevels(run, level, levelNote, signal).catch(complain);
}
