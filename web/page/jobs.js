// @ts-check
// The queue of ratings and repairs, with the progress and the running figures of the one under way.

import { call, explain } from "./api.js";
import { chart } from "./chart.js";
import { button, fill, make, pause, percent } from "./dom.js";

/** @typedef {import("./api.js").Estimate} Estimate */
/** @typedef {{games: number, white_score: Estimate, draw_rate: Estimate}} Recent */
/**
 * @typedef {object} Job
 * @property {number} id
 * @property {string} folder
 * @property {number} number
 * @property {boolean} balances
 * @property {number} seconds
 * @property {number} seconds_done
 * @property {"queued" | "running" | "stopping" | "stopped" | "done" | "failed"} status
 * @property {string} message
 * @property {{stage: string, games: number, recent?: Recent} | null} progress
 * @property {[number, Recent][]} trail
 */

const POLL_MILLISECONDS = 1000;
/** @type {Record<Job["status"], [string, string][]>} */
const ORDERS = {
  queued: [["Stop", "stop"]],
  running: [["Stop", "stop"]],
  stopping: [],
  stopped: [["Go on", "resume"], ["Remove", "remove"]],
  failed: [["Go on", "resume"], ["Remove", "remove"]],
  done: [],
};

/** @param {number} seconds */
function duration(seconds) {
  return seconds < 90 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

/** @param {Job} job */
function figures({ progress, trail, seconds, seconds_done }) {
  const left = `${duration(Math.max(0, seconds - seconds_done))} left`;
  if (!progress) return [make("p", {}, `Starting; ${left}`)];
  const stage = make(
    "p",
    {},
    `${progress.stage}: ${progress.games.toLocaleString("en")} games; ${left}`,
  );
  if (!progress.recent || trail.length < 2) return [stage];
  const [first, last] = [trail[0][0], trail[trail.length - 1][0]];
  /** @type {(figure: "white_score" | "draw_rate", end: keyof Estimate) => [number, number][]} */
  const points = (figure, end) =>
    trail.map(([time, recent]) => [(time - first) / (last - first), recent[figure][end]]);
  const series = /** @type {const} */ (["white_score", "draw_rate"]).flatMap((kind) => [
    {
      kind: `${kind} band`,
      points: [...points(kind, "low"), ...points(kind, "high").reverse()],
      isClosed: true,
    },
    { kind, points: points(kind, "value") },
  ]);
  const { games, white_score, draw_rate } = progress.recent;
  const caveat = progress.stage === "Measuring"
    ? "The verdict's intervals will be wider, since they also cover the seed."
    : "Training games are looser than the verdict's, and may differ from them.";
  return [
    stage,
    chart("White's score and the draws so far", series),
    make(
      "p",
      "running-figures",
      make("b", "white_score", `White scores ${percent(white_score.value)}`),
      ", ",
      make("b", "draw_rate", `draws ${percent(draw_rate.value)}`),
      make("span", "quiet", `, in the last ${games.toLocaleString("en")} games. ${caveat}`),
    ),
  ];
}

export class Jobs {
  element = make("section", "jobs");
  /** Called when a job begins or ends. */
  onChange = () => {};
  #problem = make("p", { className: "problem", role: "alert" });
  #statuses = "";
  /** Each job's changing part. Its buttons are kept, so that a click is not lost to a redraw. @type {Map<number, HTMLElement>} */
  #bodies = new Map();

  /** @param {string} path @param {object} [body] */
  async ask(path, body) {
    this.#show(await call(`studio/${path}`, { body }));
  }

  /** @param {AbortSignal} signal */
  async follow(signal) {
    for (let hasFailed = false; !signal.aborted; await pause(POLL_MILLISECONDS)) {
      try {
        await this.ask("jobs");
        if (hasFailed) fill(this.#problem);
        hasFailed = false;
      } catch (error) {
        hasFailed = true;
        fill(this.#problem, explain(error));
      }
    }
  }

  /** @param {Job} job */
  #row(job) {
    const orders = ORDERS[job.status].map(([text, order]) =>
      button(
        text,
        () =>
          this.ask(`jobs/${job.id}`, { order }).catch((error) =>
            fill(this.#problem, explain(error))
          ),
      )
    );
    const body = make("div", "side");
    this.#bodies.set(job.id, body);
    const title = `${
      job.balances ? "Balancing" : "Rating"
    } ${job.folder}, version ${job.number}, for ${duration(job.seconds)}: ${job.status}`;
    return make(
      "article",
      `card job ${job.status}`,
      make("div", "heading", make("h3", {}, title), ...orders),
      body,
    );
  }

  /** @param {Job[]} all */
  #show(all) {
    const jobs = all.filter(({ status }) => status !== "done");
    const statuses = JSON.stringify(all.map(({ id, status }) => [id, status]));
    if (statuses !== this.#statuses) {
      this.#statuses = statuses;
      this.#bodies.clear();
      fill(
        this.element,
        jobs.length > 0 && make("h2", {}, "Jobs"),
        this.#problem,
        ...jobs.map((job) => this.#row(job)),
      );
      this.onChange();
    }
    for (const job of jobs) {
      fill(
        this.#bodies.get(job.id) ?? make("div"),
        make("progress", { max: job.seconds, value: job.seconds_done }),
        ...job.status === "running" ? figures(job) : [],
        job.status === "failed" && make("pre", "problem", job.message),
      );
    }
  }
}
