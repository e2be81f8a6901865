// @ts-check
// The seats that this browser has taken, each with the links that its person is to send to friends.

import { call, stored } from "./api.js";
import { button, fill, make } from "./dom.js";

/** @typedef {import("./api.js").Invitation} Invitation */

const MOST_GAMES = 64;

/** The invitations of each seat, by its token, the newest last. @returns {Record<string, Invitation[]>} */
export function remembered() {
  return stored("games") ?? {};
}

/** @param {string} token @param {Invitation[]} [others] */
export function remember(token, others) {
  const games = remembered();
  games[token] = others ?? games[token] ?? [];
  stored("games", Object.fromEntries(Object.entries(games).slice(-MOST_GAMES)));
}

/** @param {string} token */
export function forget(token) {
  const games = remembered();
  delete games[token];
  stored("games", games);
}

/** @param {Invitation} seat @param {string} page */
function row(seat, page) {
  const value = new URL(`#/seats/${seat.token}`, page).href;
  const link = make("input", { value, readOnly: true, onfocus: () => link.select() });
  const copy = button("Copy", () => {
    link.select();
    // The newer clipboard interface is closed to a page that is served without TLS.
    if (document.execCommand("copy")) copy.textContent = "Copied";
  });
  return make("label", {}, `Send this link to ${seat.label}`, make("span", "joined", link, copy));
}

/** Shows the links to the other people's seats. @param {Element} place @param {string} token */
export async function showInvitations(place, token) {
  const seats = remembered()[token] ?? [];
  if (!seats.length) return;
  const isLoopback = /^(localhost|127\..*|\[::1\])$/.test(location.hostname);
  /** @type {string | null} */
  const address = isLoopback ? await call("address") : null;
  fill(
    place,
    ...seats.map((seat) => row(seat, address ? `http://${address}/` : location.href)),
    isLoopback && !address && make(
      "p",
      "problem",
      "This link works only on this computer. For a friend on your network, start the server with ",
      make("code", {}, "--host 0.0.0.0"),
      ".",
    ),
  );
}
