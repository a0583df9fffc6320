// @ts-check
// A column's kind, answers and coding as the plan has them, with the choices that it offers.

import { h } from "../../dom.js";
import { joined, shortened } from "../../format.js";
import { labelled, valuesOf } from "../../parts/answers.js";
import { button, picker } from "../../parts/controls.js";
import { tag } from "../../parts/layout.js";
import { KINDS } from "../../wording/things.js";

/** @typedef {import("./planning.js").Planning} Planning */

/** @type {(state: Planning, column: PlannedColumn) => Child} */
export function kindControl(state, { name, kind, kinds = [] }) {
  if (!kind) return null;
  /** @type {[string, string][]} */
  const options = kinds.map((own) => [own, KINDS[own]]);
  const scale = state.plan?.scales.find(({ columns }) => `${columns}` === name);
  /** @param {string} own */
  const choose = (own) => state.change(state.byColumn("kinds", [name], own));
  return [
    kinds.length > 1
      ? picker(`Kind of ${name}`, options, kind, choose)
      : tag("plain", KINDS[kind] ?? kind),
    kind === "category" &&
      scale?.is_ordered === false &&
      button("Give it an order", () => recode(state, [name], { order: scale.answers }), {
        className: "quiet",
        ariaLabel: `Give ${name} an order`,
      }),
  ];
}

/** @type {(state: Planning, column: PlannedColumn) => Child} */
export function answersCell(state, { name, asRead, kind, coding, missing_values = [] }) {
  const yes = kind === "binary" ? (coding ?? []).filter(([, number]) => number === 1) : [];
  const isKept = state.request.missing_values?.[name]?.length === 0;
  /** @type {(label: string, codes?: never[]) => Child} */
  const toggle = (label, codes) =>
    button(label, () => state.change(state.byColumn("missing_values", [name], codes)), {
      className: "quiet",
      ariaLabel: `${label}, in ${name}`,
    });
  return [
    asRead && valuesOf(asRead),
    yes.length > 0 &&
      yes[0][0] !== 1 &&
      h("span.hint.below", `Yes is ${joined(yes.map(([own]) => shortened(own ?? "a blank")))}.`),
    missing_values.length > 0 &&
      h(
        "span.hint.below",
        `Counts as missing: ${missing_values.join(", ")}`,
        !state.request.recode?.[name] && toggle("They are answers", []),
      ),
    isKept && toggle("Find the codes for a missing answer"),
  ];
}

/**
 * One picker for these columns, which share the first one's cuts.
 * @type {(state: Planning, ariaLabel: string, columns: PlannedColumn[]) => Child}
 */
export function cutPicker(state, ariaLabel, columns) {
  const [{ name, cuts = [], kind, asRead }] = columns;
  if (!cuts.length) return null;
  const given = state.request.recode?.[name] ?? state.request.recode?.["*"] ?? {};
  const chosen = cuts.find(({ rule }) =>
    ["at_least", "median", "ones"].every((part) => `${rule[part]}` === `${given[part]}`),
  );
  /** @type {[Cut | null, string][]} */
  const options = cuts.map((cut) => [
    cut,
    cut.answer === null
      ? "above its median"
      : shortened(labelled(asRead, cut.answer), 30) + (cut.and_up ? " and up" : ""),
  ]);
  options.unshift([null, kind === "binary" && !cuts[0].and_up ? "automatic" : "not cut"]);
  const scale = state.plan?.scales.find((own) => own.columns.includes(name));
  const uncut = scale?.is_in_words && cuts[0].and_up ? { order: scale.answers } : undefined;
  const names = columns.map((column) => column.name);
  return picker(ariaLabel, options, chosen ?? null, (cut) =>
    recode(state, names, cut?.rule ?? uncut),
  );
}

/**
 * The plan then finds the kinds anew.
 * @type {(state: Planning, names: string[], rule: Fields | undefined) => void}
 */
export const recode = (state, names, rule) =>
  state.change({
    ...state.byColumn("recode", names, rule),
    ...(state.request.kinds && state.byColumn("kinds", names, undefined)),
  });
