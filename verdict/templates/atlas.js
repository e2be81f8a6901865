// @ts-check
/// <reference lib="dom" />

const table = /** @type {HTMLTableElement} */ (document.querySelector("table"));
const headings = Array.from(table.rows[0].cells);

headings.forEach((heading, column) => {
  heading.addEventListener("click", () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    /** Unknown figures come last in both orders. */
    const key = (/** @type {HTMLTableRowElement} */ row) => {
      const value = row.cells[column].dataset.value;
      return value === undefined ? Number.MAX_VALUE : sign * Number(value);
    };
    const body = table.tBodies[0];
    body.append(...Array.from(body.rows).sort((a, b) => key(a) - key(b)));
  });
});
