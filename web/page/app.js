// @ts-check
// Chooses the page. A seat's token is in the address, so a reload keeps the game.

import { call, explain } from "./api.js";
import { fill, make } from "./dom.js";
import { sitDown } from "./game.js";
import { listRuns, offerGame } from "./lobby.js";

let visit = new AbortController();

async function route() {
  visit.abort();
  const { signal } = visit = new AbortController();
  const page = document.getElementsByTagName("main")[0];
  const [, kind, name] = location.hash.split("/");
  try {
    /** @type {import("./api.js").Run[]} */
    const runs = await call("runs", { signal });
    const run = kind === "runs" && runs.find(({ id }) => `${id}` === name);
    scrollTo(0, 0);
    if (kind === "seats") await sitDown(page, encodeURIComponent(name), runs, signal);
    else if (run) offerGame(page, run, signal);
    else listRuns(page, runs);
  } catch (error) {
    if (signal.aborted) return;
    fill(
      page,
      make("p", "problem", explain(error)),
      make("a", { className: "button", href: "#/" }, "All games"),
    );
  }
}

const sprite = new DOMParser().parseFromString(
  await (await fetch("pieces.svg")).text(),
  "image/svg+xml",
);
document.querySelector(".sprite")?.append(sprite.documentElement);
addEventListener("hashchange", route);
route();
