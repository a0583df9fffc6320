// @ts-check
// The table in which columns are ticked as nodes, and coded.

import { h } from "../../dom.js";
import { shortened, whole } from "../../format.js";
import { labelled, nameAndWording, valuesOf } from "../../parts/answers.js";
import { button, checkbox, picker } from "../../parts/controls.js";
import { tag } from "../../parts/layout.js";
import { searchableTable } from "../../parts/tables.js";
import { answersOf, canBeNode } from "./node_choices.js";

/** @typedef {import("./node_choices.js").Choices} Choices */

export const ROLE_NAMES = {
  id: "ID",
  group: "groups",
  yes_no: "yes/no",
  rating: "rating",
  number: "number",
  tags: "tags",
  text: "text",
  other: "other",
};

/**
 * @param {Item[]} items
 * @param {Choices} choices
 * @param {() => void} changed
 */
export function nodeTable(items, choices, changed) {
  /** @type {(some: Item[], isTicked: boolean) => void} */
  const tick = (some, isTicked) => {
    for (const { name } of some) choices.ticked[isTicked ? "add" : "delete"](name);
    changed();
  };
  /** @type {(item: Item) => (changes: OwnChoice) => void} */
  const chooserFor = (item) => (changes) => {
    choices.choose(item, changes);
    changed();
  };
  /** @param {Item} item */
  const box = (item) =>
    h("input", {
      type: "checkbox",
      ariaLabel: `Use ${item.name}`,
      checked: choices.ticked.has(item.name),
      disabled: !canBeNode(item),
      onchange: () => tick([item], !choices.ticked.has(item.name)),
    });
  /** @returns {import("../../parts/tables.js").Columns<Item>} */
  const columns = () => ({
    Node: box,
    Column: nameAndWording,
    Kind: (item) => kindControl(item, choices, chooserFor(item)),
    "Counts as yes": (item) =>
      choices.ticked.has(item.name) && yesControl(item, choices, chooserFor(item)),
    Values: (item) => [
      valuesOf(item),
      item.role !== "number" &&
        item.missing.length > 0 &&
        h("span.hint.below", `Counts as missing: ${item.missing.join(", ")}`),
    ],
    "#Blank": (item) => whole(item.n_missing),
  });
  return searchableTable(items, columns, (found) => [
    button("Tick all", () =>
      tick(
        found().filter((item) => canBeNode(item) && item.role !== "group"),
        true,
      ),
    ),
    button("Tick none", () => tick(found(), false)),
  ]);
}

/**
 * Two numbers can be no and yes, or a rating of which only two points were chosen.
 * @type {(item: Item, choices: Choices, choose: (changes: OwnChoice) => void) => Child}
 */
function kindControl(item, choices, choose) {
  const [answers, points] = [answersOf(item), choices.scales[0]?.values ?? []];
  const couldBeEither =
    ["yes_no", "rating"].includes(item.role) &&
    answers.length === 2 &&
    answers.every((answer) => typeof answer === "number" && points.includes(answer));
  if (!couldBeEither) return tag("plain", ROLE_NAMES[item.role]);
  /** @type {[Item["role"], string][]} */
  const kinds = [
    ["yes_no", ROLE_NAMES.yes_no],
    ["rating", ROLE_NAMES.rating],
  ];
  return picker(`Kind of ${item.name}`, kinds, choices.roleOf(item), (role) => choose({ role }));
}

/** @type {(item: Item, choices: Choices, choose: (changes: OwnChoice) => void) => Child} */
function yesControl(item, choices, choose) {
  const ariaLabel = `Yes in ${item.name}`;
  if (!choices.isGraded(item))
    return yesPicker(item, choices.yesOf(item), (yes) => choose({ yes }));
  if (choices.keepsRatings()) return h("span.hint", "not cut");
  if (choices.roleOf(item) === "rating")
    return cutPicker(
      ariaLabel,
      choices.scaleOf(item).values,
      choices.cutOf(item),
      (cut) => choose({ cut }),
      item,
    );
  const input = h("input", {
    type: "number",
    step: "any",
    ariaLabel,
    placeholder: "median",
    value: choices.cutOf(item) ?? "",
    onchange: () => choose({ cut: input.value ? input.valueAsNumber : undefined }),
  });
  return h("span.choice.hint", input, "and up");
}

/**
 * @param {string} ariaLabel
 * @param {Value[]} values from low to high
 * @param {Value | null} cut
 * @param {(cut: Value) => void} onChoose
 * @param {Column} [column] for its labels
 */
export function cutPicker(ariaLabel, values, cut, onChoose, column) {
  /** @type {[Value, string][]} */
  const options = values
    .slice(1)
    .map((value) => [value, `${shortened(labelled(column, value), 30)} and up`]);
  return picker(ariaLabel, options, cut ?? "", onChoose);
}

/**
 * @param {Item} item
 * @param {Value[]} yes
 * @param {(yes: Value[]) => void} onChoose
 */
export function yesPicker(item, yes, onChoose) {
  const answers = answersOf(item);
  /** @param {Value} answer */
  const text = (answer) => shortened(labelled(item, answer), 30);
  if (answers.length === 2) {
    /** @type {[Value, string][]} */
    const options = answers.map((answer) => [answer, text(answer)]);
    return picker(`Yes in ${item.name}`, options, yes[0], (answer) => onChoose([answer]));
  }
  const boxes = answers.map((answer) =>
    checkbox(answers.length > 1 ? text(answer) : `${text(answer)}, and a blank is no`, {
      ariaLabel: `${text(answer)} is yes in ${item.name}`,
      checked: yes.includes(answer),
      onchange: () => onChoose(answers.filter((own) => yes.includes(own) !== (own === answer))),
    }),
  );
  return h("div.row.tight", boxes);
}
