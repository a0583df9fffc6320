// @ts-check
// Choose the labels, see them as they were found, and train a classifier or compare methods.

import * as api from "../../api.js";
import { fill, h } from "../../dom.js";
import { readDraft, saveDraft } from "../../drafts.js";
import { count, quoted, whole } from "../../format.js";
import { nameAndWording, valuesOf } from "../../parts/answers.js";
import {
  button,
  checkbox,
  field,
  numberField,
  picker,
  primary,
  select,
  selectField,
} from "../../parts/controls.js";
import { problemBox } from "../../parts/forms.js";
import { jobForm } from "../../parts/jobs.js";
import { card, folded, hint, row, tag } from "../../parts/layout.js";
import { notices } from "../../parts/notices.js";
import { curesInPlace } from "../../parts/rereading.js";
import { searchableTable } from "../../parts/tables.js";
import { METHODS } from "../../wording/things.js";
import { labelChoices, usualLabelChoices } from "./label_choices.js";
import { ROLE_NAMES, yesPicker } from "./node_table.js";

/** @typedef {ReturnType<typeof labelChoices>} Choices */

const MOST_TAGS = 60;
/** @type {[string, string][]} */
const USES = [
  ["feature", "Learn from it"],
  ["label", "Predict it"],
  ["ignore", "Leave it out"],
];
/** @type {[string, string][]} */
const SEPARATORS = [
  ["", "Automatic"],
  ["|", "Bar |"],
  [";", "Semicolon ;"],
  [",", "Comma ,"],
  [" ", "Space"],
  ["/", "Slash /"],
  ["+", "Plus +"],
];

/**
 * @param {Visit} visit
 * @param {Dataset} dataset
 * @param {Roles} roles
 */
export async function classifierForm({ signal }, dataset, { items }) {
  const key = `${dataset.id}/classifier`;
  const choices = labelChoices(
    items,
    readDraft(`${key}/labels`) ?? usualLabelChoices(dataset, items),
  );
  const cures = curesInPlace(dataset, "classifier");
  const preview = labelPreview(dataset, choices, cures);
  const changed = () => {
    saveDraft(`${key}/labels`, choices.toSave());
    draw();
  };
  const table = useTable(items, choices, changed);
  const separator = select(SEPARATORS, { value: choices.separator() });
  const separatorField = field("Between the tags stands", separator);
  separator.onchange = () => {
    choices.separateBy(separator.value);
    changed();
  };
  function draw() {
    table.draw();
    separatorField.hidden = !choices.hasTags();
    preview.draw();
  }
  draw();

  const drops = checkbox("Leave out the rows without a label, as nobody has labelled them yet", {
    name: "drops",
  });
  const trainingSet = () => ({
    dataset_id: dataset.id,
    ...choices.labelFields(),
    exclude: choices.ignored(),
    unlabelled: drops.querySelector("input")?.checked ? "drop" : "keep",
  });
  /** @param {Fields} values */
  const train = ({ method }) => api.startJob("/v1/classifiers", { ...trainingSet(), method });
  /** @param {Fields} values */
  const compare = ({ folds, ...ticked }) => {
    const methods = Object.keys(METHODS)
      .filter((method) => ticked[method])
      .map((method) => ({ method }));
    if (!methods.length) throw new Error("Tick at least one method.");
    return api.startJob("/v1/evaluations", { ...trainingSet(), methods, folds, train_best: true });
  };
  return [
    card(
      "What should it predict, and from what?",
      hint("It predicts one column of tags, such as “rock|vocal”, or several yes/no columns."),
      table.element,
    ),
    card(
      "The labels that it will learn",
      preview.element,
      separatorField,
      await jobForm(
        { key, signal, cures, start: train },
        drops,
        folded("More settings", selectField("Method", "method", METHODS)),
        h("div", primary("Train the classifier")),
      ),
    ),
    card(
      "Which method does best here?",
      hint("Each method is tried on the same rows, and the best is then trained on all of them."),
      await jobForm(
        { key: `${key}/methods`, initial: { folds: 3 }, signal, cures, start: compare },
        row(
          Object.entries(METHODS).map(([name, title]) => checkbox(title, { name, checked: true })),
        ),
        row(numberField("Folds", "folds", { min: 2 }), h("button", "Compare the methods")),
      ),
    ),
  ];
}

/** @type {(items: Item[], choices: Choices, changed: () => void) => ReturnType<typeof searchableTable>} */
function useTable(items, choices, changed) {
  /** @type {(some: Item[], use: string) => void} */
  const setUse = (some, use) => {
    for (const item of some) choices.use(item, use);
    changed();
  };
  /** @param {Item} item */
  const yesControl = (item) =>
    yesPicker(item, choices.yesOf(item), (yes) => {
      choices.countAsYes(item, yes);
      changed();
    });
  /** @returns {import("../../parts/tables.js").Columns<Item>} */
  const columns = () => ({
    Column: nameAndWording,
    Use: (item) => {
      const uses = USES.slice(item.role === "id" ? 1 : 0);
      return picker(`Use of ${item.name}`, uses, choices.useOf(item), (use) => setUse([item], use));
    },
    Kind: (item) => tag("plain", ROLE_NAMES[item.role]),
    Values: valuesOf,
    ...(choices.labels().some(choices.isYesNoLabel) && {
      "Counts as yes": (/** @type {Item} */ item) => choices.isYesNoLabel(item) && yesControl(item),
    }),
  });
  return searchableTable(items, columns, (found) => {
    const yesNo = () => found().filter(({ role }) => role === "yes_no");
    return (
      yesNo().length > 1 && [
        button("Predict all yes/no columns", () => setUse(yesNo(), "label")),
        button("Learn from all yes/no columns", () => setUse(yesNo(), "feature")),
      ]
    );
  });
}

/**
 * @param {Dataset} dataset
 * @param {Choices} choices
 * @param {Cures} cures
 */
function labelPreview(dataset, choices, cures) {
  const element = h("div.stack", { ariaLive: "polite" });
  let latest = 0;
  async function draw() {
    const turn = ++latest;
    const content = choices.labels().length
      ? await api.post(`/v1/datasets/${dataset.id}/labels`, choices.labelFields()).then(
          (found) => describeLabels(found, cures),
          (error) => problemBox(error, cures),
        )
      : hint("None yet. Above, choose the columns that it should predict.");
    if (turn === latest) fill(element, content);
  }
  return { element, draw };
}

/** @type {(found: Stored, cures: Cures) => Child} */
function describeLabels(found, cures) {
  /** @type {{name: string, n_rows: number}[]} */
  const labels = [...found.labels].sort((a, b) => b.n_rows - a.n_rows);
  const split = found.tag_separator ? `, separated by ${quoted(found.tag_separator)}` : "";
  const bare =
    found.n_unlabelled > 0 && ` ${count(found.n_unlabelled, "row has", "rows have")} none.`;
  return [
    h("p", `${count(labels.length, "label")}${split}.`, bare),
    h(
      "p.row.tight",
      labels
        .slice(0, MOST_TAGS)
        .map(({ name, n_rows }) => tag("chosen", `${name} · ${whole(n_rows)}`)),
      labels.length > MOST_TAGS &&
        h("span.hint", `and ${whole(labels.length - MOST_TAGS)} rarer ones`),
    ),
    notices({ notices: found.notices.filter(({ code }) => code !== "tags") }, cures),
  ];
}
