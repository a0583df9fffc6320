// @ts-check
// Choose a column with few values, and one of its values for each of some groups of rows.

import { fill, h } from "../dom.js";
import { labelled } from "./answers.js";
import { field, select } from "./controls.js";

/**
 * Its controls are `column`, and `value0` onwards, which hold positions among its levels.
 * @param {Column[]} columns
 * @param {string} label
 * @param {string[]} captions one for each group
 * @param {Fields} start the form's first values
 */
export function groupFields(columns, label, captions, start) {
  const candidates = columns.filter(({ levels }) => levels && levels.length > 1);
  /** @type {[string, string][]} */
  const names = candidates.map(({ name }) => [name, name]);
  const chooser = select([["", "Choose…"], ...names], {
    name: "column",
    value: start.column ?? "",
  });
  const pickers = captions.map((_, at) => select([], { name: `value${at}` }));
  const valueFields = captions.map((caption, at) => field(caption, pickers[at]));
  const column = () => candidates.find(({ name }) => name === chooser.value);
  const offerValues = () =>
    pickers.forEach((picker, at) => {
      const options = column()?.levels?.map((level, value) =>
        h("option", { value }, labelled(column(), level)),
      );
      valueFields[at].hidden = !options;
      fill(picker, options);
      picker.selectedIndex = at;
    });
  chooser.oninput = offerValues;
  offerValues();
  return {
    fields: [field(label, chooser), valueFields],
    chosen: () => ({
      column: column()?.name,
      values: pickers.map(({ selectedIndex }) => column()?.levels?.[selectedIndex]),
    }),
  };
}

/**
 * The values of those controls for groups that were chosen earlier.
 * @param {Column[]} columns
 * @param {{column: string | undefined, values: Value[]}} chosen
 * @returns {Fields}
 */
export function groupValues(columns, { column: name, values }) {
  const levels = columns.find((column) => column.name === name)?.levels;
  if (!levels || !values.every((value) => levels.includes(value))) return {};
  const positions = values.map((value, at) => [`value${at}`, levels.indexOf(value)]);
  return { column: name, ...Object.fromEntries(positions) };
}
