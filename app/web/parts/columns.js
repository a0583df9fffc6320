// A dataset's columns as a table that can be searched, and changed many at a time.

import { fill, h } from "../dom.js";
import { table, tag } from "./results.js";

const MANY = 15;

function values({ levels, kind }) {
  if (!levels) return h("span.hint", kind === "numeric" ? "many numbers" : "many values");
  const shown = levels.slice(0, 8).map((level) => String(level).slice(0, 30));
  return shown.join(", ") + (levels.length > shown.length ? ", …" : "");
}

/**
 * `before` and `after` are further columns of the table. `tools(change)` gives controls for above
 * it, and `change(edit)` applies `edit` to every column that the search has found.
 */
export function columnTable(columns, { before = {}, after = {}, tools }) {
  const body = h("div.stack");
  const search = h("input", {
    type: "search",
    placeholder: "Find columns",
    ariaLabel: "Find columns",
  });
  search.hidden = columns.length <= MANY;
  const found = () =>
    columns.filter(({ name }) => name.toLowerCase().includes(search.value.toLowerCase()));
  const draw = () =>
    fill(
      body,
      table(found(), {
        ...before,
        Column: (column) => h("bdi", column.name),
        Kind: (column) => tag(column.kind),
        Values: values,
        "#Missing": (column) => column.n_missing.toLocaleString("en"),
        ...after,
      }),
    );
  const change = (edit) => {
    found().forEach(edit);
    draw();
  };
  search.oninput = draw;
  search.onkeydown = (event) => void (event.key === "Enter" && event.preventDefault());
  return [h("div.row.tight", search, tools(change)), draw()];
}
