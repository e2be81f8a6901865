// @ts-check
// The studio's first page, from which a draft is begun. Drafts are kept in the browser.

import { call, explain, stored } from "./api.js";
import { button, fill, link, make } from "./dom.js";
import { Jobs } from "./jobs.js";
import { Workshop } from "./workshop.js";

/** @typedef {import("./workshop.js").Draft} Draft */
/** @typedef {import("./api.js").BuiltIn} BuiltIn */

const MAX_FILE_BYTES = 1 << 20;

/** @returns {Record<string, Draft>} */
function drafts() {
  return stored("drafts") ?? {};
}

/** A draft whose text is in a file is dropped when the next one is begun. @param {Draft} draft */
function begin(draft) {
  const id = Date.now().toString(36);
  const unsaved = Object.entries(drafts()).filter(([, { text, saved }]) => text !== saved);
  stored("drafts", { ...Object.fromEntries(unsaved), [id]: draft });
  location.hash = `#/studio/${id}`;
}

/** @param {BuiltIn[]} variants */
function newVariantForm(variants) {
  const name = make("input", {
    name: "name",
    value: "mygame",
    required: true,
    pattern: "[^\\[\\]:]+",
  });
  const options = variants.map(({ name }) =>
    make("option", { value: name, selected: name === "chess" }, name)
  );
  const parent = make("select", { name: "parent" }, ...options);
  const summary = make("p", "quiet");
  (parent.onchange = () => fill(summary, variants[parent.selectedIndex].summary))();
  const form = make(
    "form",
    "card side",
    make("h2", {}, "A new variant"),
    make("label", {}, "Its name", name),
    make("label", {}, "It starts from", parent),
    summary,
    make("p", "buttons", make("button", "main", "Begin")),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const section = name.value.trim();
    const text =
      `# Each line changes one rule of ${parent.value}. Type a key, or use the board.\n[${section}:${parent.value}]\n`;
    begin({ text, section, saved: text });
  };
  return form;
}

/** @param {File | undefined} file */
async function openFile(file) {
  if (!file) return;
  // One byte too many lets the server say what the limit is.
  /** @type {{text: string}} */
  const { text } = await call("studio/decode", { body: file.slice(0, MAX_FILE_BYTES + 1) });
  begin({ text, section: null, saved: text });
}

/** @param {string} folder */
async function openNewest(folder) {
  const path = `studio/variants/${encodeURIComponent(folder)}`;
  /** @type {{number: number}[]} */
  const versions = await call(path);
  /** @type {Draft} */
  const draft = await call(`${path}/${versions.at(-1)?.number}`);
  begin({ ...draft, folder, saved: draft.text });
}

/** @param {string} id @param {Draft} draft */
function draftRow(id, draft) {
  const discard = button("Discard", () => {
    if (!confirm("This draft has changes that are in no file. Discard them?")) return;
    stored(
      "drafts",
      Object.fromEntries(Object.entries(drafts()).filter(([other]) => other !== id)),
    );
    row.remove();
  });
  const row = make(
    "p",
    "buttons",
    link(`${draft.section ?? "A draft"} (not saved)`, `#/studio/${id}`),
    discard,
  );
  return row;
}

/** @param {Element} page @param {string | undefined} id A draft's. @param {AbortSignal} signal */
export async function showStudio(page, id, signal) {
  /** @type {[Record<string, string>, BuiltIn[], {folder: string, versions: number}[]]} */
  const [meanings, variants, saved] = await Promise.all([
    call("studio/keys", { signal }),
    call("variants", { signal }),
    call("studio/variants", { signal }),
  ]);
  const draft = id && Object.hasOwn(drafts(), id) && drafts()[id];
  if (draft) {
    const keep = () => stored("drafts", { ...drafts(), [id]: draft });
    return new Workshop(draft, keep, meanings, variants.map(({ name }) => name)).show(page, signal);
  }
  const problem = make("p", { className: "problem", role: "alert" });
  const complain = (/** @type {unknown} */ error) => fill(problem, explain(error));
  const file = make("input", {
    type: "file",
    onchange: () => openFile(file.files?.[0]).catch(complain),
  });
  const folders = saved.map(({ folder, versions }) =>
    button(
      `${folder} (${versions} ${versions === 1 ? "version" : "versions"})`,
      () => openNewest(folder).catch(complain),
    )
  );
  const unsaved = Object.entries(drafts()).filter(([, { text, saved }]) => text !== saved);
  const yours = make(
    "div",
    "card side",
    make("h2", {}, "Your variants"),
    make("p", "buttons", ...folders),
    ...unsaved.map(([id, draft]) => draftRow(id, draft)),
    make("label", {}, "Open a rules file", file),
    problem,
  );
  const jobs = new Jobs();
  fill(
    page,
    make("h1", {}, "The studio"),
    make("div", "workshop", newVariantForm(variants), yours),
    jobs.element,
  );
  jobs.follow(signal);
}
