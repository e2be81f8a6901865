// @ts-check
// Stands in for the server on a shared page: its routes for one game, answered by a worker.

import { Refusal } from "./api.js";

/**
 * @typedef {object} About
 * @property {import("./api.js").Card & {training_games: number}} card
 * @property {{level: number, words: string, play: object}[]} levels
 * @property {object} strongest
 * @property {import("./api.js").Answer[]} answers
 * @property {string} worker The worker's script.
 */
/** @typedef {{people: string[], level?: number, advice: boolean, seed?: number}} NewGame */

export class OfflineServer {
  #about;
  #worker;
  /** @type {import("./api.js").Update | null} */ #update = null;
  /** @type {import("./api.js").Seat | undefined} */ #seat;
  #games = 0;
  /** Wakes whoever waits for a newer view. */
  #wake = () => {};

  /** @param {About} about @param {ArrayBuffer[]} parts The module, and the rules with the net. */
  constructor(about, parts) {
    this.#about = about;
    this.#worker = new Worker(
      URL.createObjectURL(new Blob([about.worker], { type: "text/javascript" })),
    );
    this.#worker.postMessage(parts, parts);
  }

  /** @template T @param {unknown} request @returns {Promise<T>} */
  #ask(request) {
    const { port1, port2 } = new MessageChannel();
    this.#worker.postMessage(request, [port2]);
    return new Promise((resolve, reject) => {
      port1.onmessage = ({ data }) => data.error ? reject(new Refusal(data.error)) : resolve(data);
    });
  }

  /** Takes the person's view, and lets the net go on if it is asked. */
  async #publish() {
    /** @type {{view: import("./api.js").View, is_busy: boolean}} */
    const { view, is_busy } = await this.#ask("view");
    if (this.#seat && JSON.stringify(view) !== JSON.stringify(this.#update?.view)) {
      this.#update = { version: (this.#update?.version ?? 0) + 1, run: 0, seat: this.#seat, view };
      this.#wake();
    }
    if (is_busy) this.#ask("think").then(() => this.#publish());
  }

  /** @param {NewGame} game */
  async #begin({ people, level, advice, seed = Math.floor(Math.random() * 2 ** 48) }) {
    const { card, levels, strongest } = this.#about;
    const settings = {
      variant: card.name,
      people: card.seats.map(({ id }) => id === people[0]),
      allows_advice: advice,
      machine: "Agoge",
      seed,
      date: new Date().toISOString().slice(0, 10).replaceAll("-", "."),
    };
    await this.#ask({
      begin: { players: [level ? levels[level - 1].play : strongest, strongest], settings },
    });
    [this.#seat, this.#update] = [card.seats.find(({ id }) => id === people[0]), null];
    await this.#publish();
    return { seats: [{ seat: people[0], token: `${++this.#games}` }] };
  }

  /** @param {string} path @param {object} [body] */
  async answer(path, body) {
    const [route, query] = path.split("?");
    if (route.endsWith("/levels")) return { levels: this.#about.levels, complete: true };
    if (route === "games") return await this.#begin(/** @type {NewGame} */ (body));
    if (route !== `seats/${this.#games}` || !this.#update) {
      throw new Refusal("There is no such game.");
    }
    if (body) {
      const answer = await this.#ask({ act: body });
      await this.#publish();
      return answer;
    }
    if (Number(new URLSearchParams(query).get("after")) >= this.#update.version) {
      await new Promise((resolve) => this.#wake = () => resolve(null));
    }
    return this.#update;
  }
}
