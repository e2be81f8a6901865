// @ts-check
// The script of a page made by `agoge share`: a game against the net, and the verdict.

import { answerWith } from "./api.js";
import { sitDown } from "./game.js";
import { answers, offerGame } from "./lobby.js";
import { make } from "./dom.js";
import { OfflineServer } from "./offline.js";

const textOf = (/** @type {string} */ id) => document.getElementById(id)?.textContent ?? "";
/** @type {import("./offline.js").About} */
const about = JSON.parse(textOf("about"));
/** @param {string} id That of an element whose text is gzipped bytes, in Base64. */
async function unpack(id) {
  const packed = await fetch(`data:application/gzip;base64,${textOf(id)}`);
  return await new Response(packed.body?.pipeThrough(new DecompressionStream("gzip")))
    .arrayBuffer();
}

const server = new OfflineServer(about, await Promise.all(["module", "net"].map(unpack)));
/** @type {import("./api.js").Run} */
const run = {
  ...about.card,
  id: 0,
  key: "0",
  folder: null,
  shipped: false,
  has_report: false,
  is_offline: true,
};
let visit = new AbortController();

async function route() {
  visit.abort();
  const { signal } = visit = new AbortController();
  const [page, report] = [
    document.getElementsByTagName("main")[0],
    document.querySelector("iframe"),
  ];
  const [, kind, token] = location.hash.split("/");
  page.hidden = kind === "report" && report !== null;
  if (report) report.hidden = !page.hidden;
  // The report's links lead to its own parts only from an address of its own.
  if (report && page.hidden) {
    report.src ||= URL.createObjectURL(
      new Blob([await unpack("report")], { type: "text/html" }),
    );
    return;
  }
  // From the verdict, the link to the board leads back to the game that was left.
  document.getElementById("to-play")?.setAttribute("href", location.hash || "#/");
  if (kind === "seats") {
    // A game lives in the worker, and does not outlast a reload.
    return await sitDown(page, token, [run], signal).catch(() =>
      signal.aborted || location.replace("#/")
    );
  }
  offerGame(page, run, signal);
  if (about.answers.length) {
    page.querySelector(".game")?.after(
      make("section", "guide", make("h2", {}, "Agoge's verdict"), answers(about.answers)),
    );
  }
}

answerWith((path, body) => server.answer(path, body));
addEventListener("hashchange", route);
route();
