// @ts-check
// The panel of a game with officers: a general's orders and mail, or an officer's notebook.

import { button, fill, make } from "./dom.js";
import { nameOf } from "./pieces.js";

/** @typedef {(action: object) => void} Act */
/** @typedef {import("./api.js").Desk} Desk */
/** @typedef {import("./api.js").Card} Card */

/** @param {Card} card @param {NonNullable<Desk["claims"]>} claims @param {Act} act */
function claimForm(card, claims, act) {
  const kind = make(
    "select",
    { ariaLabel: "The piece" },
    ...claims.pieces.map((value) => make("option", { value }, nameOf(card, value))),
  );
  const square = make(
    "select",
    { ariaLabel: "The square" },
    ...claims.squares.map((name) => make("option", {}, name)),
  );
  const send = button(
    "Claim",
    () => act({ action: "claim", square: square.value, piece: kind.value }),
  );
  return make("p", "claim", "Took a", kind, "on", square, send);
}

/** @param {Element} place @param {Card} card @param {import("./api.js").View} view @param {Act} act */
export function showDesk(place, card, { desk, asked }, act) {
  if (!desk) return fill(place);
  const orders = desk.officers.map(({ name, files, may_be_called }, officer) => {
    const order = button(
      name,
      () => act({ action: "order", officer }),
      asked === "order" && may_be_called,
    );
    order.dataset.files = files;
    order.title = `His pieces began on ${files}`;
    return order;
  });
  const isReporting = asked === "report";
  const items = desk.notebook?.map((text, item) =>
    button(text, () => act({ action: "report", item }), isReporting)
  );
  const letters = desk.mail.map(({ turn, text, is_false }) =>
    make(
      "li",
      is_false ? "false" : "",
      make("span", "quiet", `${turn}`),
      make("span", {}, text, is_false && make("b", {}, " False.")),
    )
  );
  fill(
    place,
    desk.heading && make("p", "heading", desk.heading),
    orders.length > 0 && make("p", "buttons orders", ...orders),
    items && make("h2", {}, "Notebook"),
    items && make(
      "div",
      "notebook",
      ...items.reverse(),
      desk.claims && isReporting && claimForm(card, desk.claims, act),
      button("Send nothing", () => act({ action: "silence" }), isReporting),
    ),
    letters.length > 0 && make("h2", {}, items ? "Notices" : "Mail, by turn"),
    letters.length > 0 && make("ul", { className: "mail", tabIndex: 0 }, ...letters.reverse()),
  );
}
