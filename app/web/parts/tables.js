// @ts-check
import { h, refill } from "../dom.js";
import { whole } from "../format.js";
import { hint } from "./layout.js";

const MOST_ROWS = 300;
const FEW_ROWS = 15;

/**
 * A heading, and what its cells hold. A heading that starts with # is for numbers.
 * @template T
 * @typedef {Record<string, (item: T) => Child>} Columns
 */

/**
 * @template T
 * @param {T[]} items
 * @param {Columns<T>} columns
 * @returns {Child}
 */
export function table(items, columns) {
  /** @param {string} title */
  const style = (title) => (title.startsWith("#") ? ".number" : "");
  const titles = Object.keys(columns);
  const head = titles.map((title) =>
    h(`th${style(title)}`, { scope: "col" }, title.replace(/^#/, "")),
  );
  const rows = items.slice(0, MOST_ROWS).map((item) =>
    h(
      "tr",
      titles.map((title) => h(`td${style(title)}`, [columns[title](item)])),
    ),
  );
  return [
    scrolling(head, rows),
    items.length > MOST_ROWS && hint(`These are the first ${MOST_ROWS} of ${whole(items.length)}.`),
  ];
}

/** @type {(head: Child, rows: Child) => HTMLElement} */
export const scrolling = (head, rows) =>
  h("div.scrolls", h("table", h("thead", h("tr", [head])), h("tbody", [rows])));

/**
 * A table of a plan's columns. Once there are many, it has a search, and tools for what that finds.
 * @param {() => PlannedColumn[]} items
 * @param {Columns<PlannedColumn>} columns
 * @param {(found: () => string[]) => Child} tools
 */
export function searchableTable(items, columns, tools) {
  const body = h("div.stack");
  const search = h("input", {
    type: "search",
    placeholder: "Find columns",
    ariaLabel: "Find columns",
  });
  const found = () =>
    items().filter(({ name, asRead }) =>
      `${name} ${asRead?.label ?? ""}`.toLowerCase().includes(search.value.toLowerCase()),
    );
  const bar = h(
    "div.row.tight",
    { hidden: items().length <= FEW_ROWS },
    search,
    tools(() => found().map(({ name }) => name)),
  );
  const draw = () => void refill(body, table(found(), columns));
  search.oninput = draw;
  /** @param {KeyboardEvent} event */
  search.onkeydown = (event) => {
    if (event.key === "Enter") event.preventDefault(); // it would send the form around it
  };
  return { element: h("div.stack.plan", bar, body), draw };
}
