// @ts-check
// The text editor for rules, with completion, each key's meaning, and faults on their lines.

import * as cm from "./vendor/codemirror.js";
import { make } from "./dom.js";

/** @typedef {{is_error: boolean, line: number | null, message: string, help: string | null}} Fault */
/** @typedef {{pos: number, explicit: boolean, state: {doc: {lineAt(at: number): {from: number, text: string}}}}} Asking */
/** @typedef {{sol(): boolean, match(pattern: RegExp): unknown, skipToEnd(): void, next(): void}} Stream */

/** The words that a value may be, by a word in its key's meaning. */
const VALUES = { "Default: (true|false)": "true false", "result": "win loss draw" };

const language = cm.StreamLanguage.define({
  token(/** @type {Stream} */ stream) {
    if (stream.match(/^\s*([#;]|\/\/).*/)) return "comment";
    if (stream.sol() && stream.match(/^\s*\[[^\]]*\]?/)) return "heading";
    if (stream.sol() && stream.match(/^\s*(title|author|description)\s*=.*/)) return "string";
    if (stream.sol() && stream.match(/^[^=]+/)) return "keyword";
    stream.next();
    return null;
  },
});

export class Editor {
  /** The meaning of the key on the cursor's line. */
  meaning = make("p", "meaning quiet");
  element = make("div", "editor");
  onChange = () => {};
  #view;

  /** @param {string} text @param {Record<string, string>} meanings @param {string[]} parents */
  constructor(text, meanings, parents) {
    const keyOf = (/** @type {string} */ line) => line.split("=")[0].trim();
    const meaningOf = (/** @type {string} */ key) =>
      Object.hasOwn(meanings, key) ? meanings[key] : "";
    const complete = (/** @type {Asking} */ { pos, explicit, state }) => {
      const line = state.doc.lineAt(pos);
      const before = line.text.slice(0, pos - line.from);
      const word = before.match(/[\w-]*$/)?.[0] ?? "";
      const offer = (/** @type {object[]} */ options) => ({ from: pos - word.length, options });
      if (/^\s*\[[^\]]*:\s*[\w-]*$/.test(before)) return offer(parents.map((label) => ({ label })));
      if (/^\s*\w*$/.test(before) && (word || explicit)) {
        const ending = line.text.includes("=") ? "" : " = ";
        return offer(
          Object.entries(meanings).map(([label, info]) => ({ label, info, apply: label + ending })),
        );
      }
      const words = Object.entries(VALUES).find(([sign]) => meaningOf(keyOf(before)).match(sign));
      const isValue = words && /=\s*\w+$/.test(before);
      return isValue
        ? offer(words[1].split(" ").filter((label) => label !== word).map((label) => ({ label })))
        : null;
    };
    const listener = (/** @type {{docChanged: boolean}} */ { docChanged }) => {
      const { doc, selection } = this.#view.state;
      const key = keyOf(doc.lineAt(selection.main.head).text);
      this.meaning.textContent = meaningOf(key) && `${key}: ${meaningOf(key)}`;
      if (docChanged) this.onChange();
    };
    this.#view = new cm.EditorView({
      doc: text,
      parent: this.element,
      extensions: [
        cm.lineNumbers(),
        cm.lintGutter(),
        cm.history(),
        cm.autocompletion({ override: [complete], icons: false }),
        cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap]),
        language,
        cm.syntaxHighlighting(cm.classHighlighter),
        cm.EditorView.lineWrapping,
        cm.EditorView.contentAttributes.of({ "aria-label": "The rules" }),
        cm.EditorView.updateListener.of(listener),
      ],
    });
  }

  /** @returns {string} */
  get text() {
    return this.#view.state.doc.toString();
  }

  /** Only what differs is replaced, so that the cursor stays, and undo takes back one change. */
  set text(text) {
    const old = this.text;
    if (text === old) return;
    let [from, kept] = [0, 0];
    while (old[from] === text[from]) from++;
    while (
      from + kept < Math.min(old.length, text.length) && old.at(-1 - kept) === text.at(-1 - kept)
    ) kept++;
    const changes = { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
    this.#view.dispatch({ changes });
  }

  /** @param {Fault[]} faults */
  mark(faults) {
    const { state } = this.#view;
    const marks = faults.filter(({ line }) => line && line <= state.doc.lines).map((fault) => {
      const { from, to } = state.doc.line(fault.line);
      return { from, to, severity: fault.is_error ? "error" : "warning", message: fault.message };
    });
    this.#view.dispatch(cm.setDiagnostics(state, marks));
  }

  /** @param {number} line */
  goTo(line) {
    this.#view.dispatch({
      selection: { anchor: this.#view.state.doc.line(line).to },
      scrollIntoView: true,
    });
    this.#view.focus();
  }
}
