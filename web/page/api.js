// @ts-check
// The server's JSON interface. Squares are numbered rank x files + file.

/**
 * @typedef {object} Frame
 * @property {string} squares
 * @property {number[]} [hidden]
 * @property {number[]} [moved]
 * @property {number[]} [checked]
 * @property {number[]} [commanded]
 * @property {[string, number][]} [hands]
 * @property {{square: number, symbol: string, age: number, is_false?: boolean}[]} [ghosts]
 * @property {{square: number, bearing: number, speed: number}[]} [tracks]
 */
/**
 * @typedef {object} Move
 * @property {string} uci
 * @property {string} san
 * @property {number | string | null} from
 * @property {number[]} to
 * @property {string} becomes
 */
/** @typedef {{id: string, label: string, is_black: boolean}} Seat */
/** @typedef {{name: string, symbol: string, diagram: string, notes: string[]}} PieceGuide */
/**
 * @typedef {object} Run
 * @property {number} id
 * @property {string} name
 * @property {string | null} folder
 * @property {boolean} shipped
 * @property {number | null} training_games
 * @property {boolean} has_report
 * @property {number} files
 * @property {number} ranks
 * @property {boolean} fog
 * @property {boolean} pockets
 * @property {Frame} start
 * @property {Seat[]} seats
 * @property {Record<string, {figure: string, name: string}>} figures
 * @property {string[]} introduction The title, the author and the description.
 * @property {PieceGuide[]} pieces
 * @property {string[]} rules
 */
/**
 * @typedef {object} Desk
 * @property {{name: string, may_be_called: boolean}[]} officers
 * @property {{turn: number, text: string, is_false?: boolean}[]} mail
 * @property {string[] | null} notebook
 * @property {{squares: string[], pieces: string[]} | null} claims
 */
/**
 * @typedef {object} View
 * @property {"move" | "order" | "report" | null} asked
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
/** @typedef {{levels: {level: number, elo: {value: number}}[], complete: boolean}} Ladder */
/** @typedef {{seat: string, label: string, token: string}} Invitation */

/** An error that the server sent, as opposed to a failure to reach it. */
export class Refusal extends Error {}

/**
 * Calls the server: a POST if there is a body, and else a GET.
 * @template T
 * @param {string} path
 * @param {{body?: object, signal?: AbortSignal}} [options]
 * @returns {Promise<T>}
 */
export async function call(path, { body, signal } = {}) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`api/${path}`, { ...post, signal });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Refusal ? error.message : "The server cannot be reached.";
}
