// @ts-check
// Chooses the page. A seat's token is in the address, so a reload keeps the game.

import { chooseSubject, showAnalysis } from "./analysis.js";
import { call, explain, keepKey } from "./api.js";
import { fill, make } from "./dom.js";
import { sitDown } from "./game.js";
import { listRuns } from "./home.js";
import { offerGame } from "./lobby.js";

let visit = new AbortController();

/** @param {Element} page @param {string[]} path @param {AbortSignal} signal */
async function show(page, [kind, name, ...rest], signal) {
  if (kind === "key") {
    keepKey(name);
    return location.replace("#/studio");
  } else if (kind === "studio") {
    // The editor is large, and most visitors never need it.
    const { showStudio } = await import("./studio.js");
    return await showStudio(page, name, signal);
  }
  /** @type {import("./api.js").Run[]} */
  const runs = await call("runs", { signal });
  const run = runs.find(({ id, key }) => key === name || `${id}` === name);
  if (kind === "seats") await sitDown(page, encodeURIComponent(name), runs, signal);
  else if (kind === "analysis" && !name) await chooseSubject(page, runs, signal);
  else if (kind === "analysis") await showAnalysis(page, run ?? name, rest[0], signal);
  else if (kind === "runs" && run) offerGame(page, run, signal);
  else listRuns(page, runs, kind === "runs", signal);
}

async function route() {
  visit.abort();
  const { signal } = visit = new AbortController();
  const page = document.getElementsByTagName("main")[0];
  try {
    scrollTo(0, 0);
    await show(page, location.hash.split("/").slice(1).map(decodeURIComponent), signal);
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
