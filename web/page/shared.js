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
/** Undoes `base85` of `web/src/share.rs`. @param {string} text */
function fromBase85(text) {
  const digit = (/** @type {number} */ at) =>
    text.charCodeAt(at) - (text.charCodeAt(at) > 60 ? 36 : 35);
  const bytes = new DataView(new ArrayBuffer((text.length - 1) / 5 * 4));
  for (let word = 0; 4 * word < bytes.byteLength; word++) {
    let value = 0;
    for (let place = 1; place <= 5; place++) value = 85 * value + digit(5 * word + place);
    bytes.setUint32(4 * word, value);
  }
  return bytes.buffer.slice(0, bytes.byteLength - digit(0));
}

/** @param {string} id That of an element whose text is gzipped bytes: the net's in base 85, and others in Base64. */
async function unpack(id) {
  const packed = id === "net"
    ? new Response(fromBase85(textOf(id)))
    : await fetch(`data:application/gzip;base64,${textOf(id)}`);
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
