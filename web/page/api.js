// @ts-check
// The server's JSON interface. Squares are numbered rank x files + file.

/**
 * @typedef {object} Frame
 * @property {string} squares
 * @property {number[]} [hidden]
 * @property {number[]} [moved]
 * @property {number[]} [checked]
 * @property {number[]} [commanded]
 * @property {number[]} [named] With hidden ranks, one's own pieces whose kinds the enemy knows.
 * @property {Unknown[]} [unknown]
 * @property {[string, number][]} [hands] With hidden ranks, after the set-up, the pieces that were lost.
 * @property {{square: number, symbol: string, age: number, is_false?: boolean}[]} [ghosts]
 * @property {{square: number, bearing: number, speed: number}[]} [tracks]
 */
/**
 * @typedef {object} Move
 * @property {string} uci
 * @property {string} san
 * @property {number | string | null} from
 * @property {number[]} to
 * @property {number} [wall]
 * @property {number} [landing] Where a side capture ends.
 * @property {number} [meets] The enemy that it meets after moving.
 * @property {string} becomes
 */
/** @typedef {{square: number, number: number, could_be: string, has_moved: boolean}} Unknown */
/** @typedef {{id: string, label: string, is_black: boolean}} Seat */
/** @typedef {{name: string, symbol: string, diagram: string, notes: string[]}} PieceGuide */
/**
 * @typedef {object} Card All that the page is told of a variant.
 * @property {string} name
 * @property {number} files
 * @property {number} ranks
 * @property {boolean} fog
 * @property {boolean} has_contacts
 * @property {boolean} has_hidden_ranks
 * @property {boolean} pockets
 * @property {Frame} start
 * @property {Seat[]} seats
 * @property {Record<string, {figure: string, name: string}>} figures
 * @property {string[]} introduction The title, the author and the description.
 * @property {PieceGuide[]} pieces
 * @property {string[]} rules
 */
/**
 * @typedef {object} Served
 * @property {number} id
 * @property {string} key
 * @property {string | null} folder
 * @property {boolean} shipped
 * @property {number | null} training_games
 * @property {boolean} has_report
 * @property {boolean} [is_offline] Whether it is that of a shared page.
 */
/** @typedef {Card & Served} Run */
/** @typedef {{name: string, summary: string}} BuiltIn */
/** @typedef {{value: number, low: number, high: number}} Estimate */
/**
 * @typedef {object} Answer
 * @property {string} question
 * @property {string} headline
 * @property {boolean} is_flagged
 * @property {string} evidence
 * @property {{label: string, value: string, interval: string}[]} figures
 */
/**
 * @typedef {object} Desk
 * @property {string} [heading]
 * @property {{name: string, files: string, may_be_called: boolean}[]} officers
 * @property {{turn: number, text: string, is_false?: boolean}[]} mail
 * @property {string[] | null} notebook
 * @property {{squares: string[], pieces: string[]} | null} claims
 */
/**
 * @typedef {object} View
 * @property {"move" | "order" | "report" | "set-up" | null} asked
 * @property {Record<string, number[]>} [set_up_squares]
 * @property {Move[]} moves
 * @property {boolean} black_began
 * @property {string[]} captions
 * @property {{san: string, boards: Frame[], words?: string[]}[]} history
 * @property {{result: string, sentence: string} | null} ending
 * @property {boolean} may_undo
 * @property {boolean} may_ask_advice
 * @property {Desk} [desk]
 */
/** @typedef {{version: number, run: number, seat: Seat, view: View}} Update */
/** @typedef {{hint: Move, value: number, centipawns: number}} Advice */
/** @typedef {{levels: {level: number, elo?: Estimate, words?: string}[], complete: boolean}} Ladder */
/** @typedef {{seat: string, label: string, token: string}} Invitation */

/** An error that the server sent, as opposed to a failure to reach it. */
export class Refusal extends Error {}

/** @typedef {(path: string, body?: object) => Promise<unknown>} StandIn */
/** @type {StandIn | undefined} */
let standIn;

/** Has something else answer in the server's place. @param {StandIn} answer */
export function answerWith(answer) {
  standIn = answer;
}

/** What is kept where the browser allows no storage, as some do for a file. @type {Record<string, string>} */
const unstored = {};

/**
 * Reads what this browser has kept under a name, after replacing it if a value is given.
 * @template T @param {string} name @param {T} [value] @returns {T | null}
 */
export function stored(name, value) {
  const text = value === undefined ? undefined : JSON.stringify(value);
  try {
    if (text) localStorage.setItem(name, text);
    return JSON.parse(unstored[name] ?? localStorage.getItem(name));
  } catch {
    return JSON.parse(unstored[name] = text ?? unstored[name] ?? "null");
  }
}

/** Keeps the key by which the server knows its owner. @param {string} key */
export function keepKey(key) {
  stored("key", key);
}

/**
 * Calls the server: a POST if there is a body, and else a GET.
 * @template T
 * @param {string} path
 * @param {{body?: object, signal?: AbortSignal}} [options]
 * @returns {Promise<T>}
 */
export async function call(path, { body, signal } = {}) {
  if (standIn) return /** @type {T} */ (await standIn(path, body));
  const headers = new Headers(body && { "Content-Type": "application/json" });
  if (path.startsWith("studio/")) headers.set("Authorization", `Bearer ${stored("key")}`);
  const post = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(`api/${path}`, { ...post, headers, signal });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refusal)) return "The server cannot be reached.";
  return error.message.replace(/^./, (first) => first.toUpperCase());
}
