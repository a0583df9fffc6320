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
 * A table of a dataset's columns, with a search once there are many.
 * @param {Item[]} items
 * @param {() => Columns<Item>} columns
 * @param {(found: () => Item[]) => Child} tools controls that act on what the search has found
 */
export function searchableTable(items, columns, tools) {
  const body = h("div.stack");
  const search = h("input", {
    type: "search",
    placeholder: "Find columns",
    ariaLabel: "Find columns",
    hidden: items.length <= FEW_ROWS,
  });
  const found = () =>
    items.filter(({ name, label }) =>
      `${name} ${label ?? ""}`.toLowerCase().includes(search.value.toLowerCase()),
    );
  const draw = () => void refill(body, table(found(), columns()));
  search.oninput = draw;
  /** @param {KeyboardEvent} event */
  search.onkeydown = (event) => {
    if (event.key === "Enter") event.preventDefault(); // it would send the form around it
  };
  return { element: h("div.stack", h("div.row.tight", search, tools(found)), body), draw };
}
