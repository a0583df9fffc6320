// Choose the labels, and train a classifier or compare methods.

import { goToJob } from "../address.js";
import * as api from "../api.js";
import { h } from "../dom.js";
import { columnTable } from "../parts/columns.js";
import { field, form, numberInput, primary, select } from "../parts/forms.js";
import { card, hint } from "../parts/results.js";

export const METHODS = {
  gkl: "GKL",
  rakel: "RAkEL",
  label_powerset: "Label powerset",
  binary_relevance: "Binary relevance",
  mlknn: "ML-kNN",
  iblr: "IBLR",
  bpmll: "BP-MLL",
};
const ROLES = [
  ["feature", "Feature"],
  ["label", "Label"],
  ["ignore", "Ignore"],
];

export function classifierForm(dataset) {
  const roles = new Map((dataset.labels ?? []).map((name) => [name, "label"]));
  const having = (role) => [...roles.keys()].filter((name) => roles.get(name) === role);
  const trainingSet = () => {
    if (!having("label").length)
      throw new Error(
        "Give at least one column the role Label: several yes/no columns, or one column of tags.",
      );
    return { dataset_id: dataset.id, labels: having("label"), exclude: having("ignore") };
  };
  const role = ({ name }) =>
    select(ROLES, {
      ariaLabel: `Role of ${name}`,
      value: roles.get(name) ?? "feature",
      onchange: ({ target }) => roles.set(name, target.value),
    });
  const tools = (change) => {
    const button = (label, edit) => h("button", { onclick: () => change(edit) }, label);
    return [
      button(
        "Make binary columns labels",
        ({ name, kind }) => kind === "binary" && roles.set(name, "label"),
      ),
      button("Make all features", ({ name }) => roles.delete(name)),
    ];
  };

  const boxes = Object.keys(METHODS).map((value) =>
    h("input", { type: "checkbox", value, checked: true }),
  );
  const train = async (options) =>
    goToJob(await api.startJob("/v1/classifiers", { ...trainingSet(), ...options }));
  const compare = async (options) => {
    const methods = boxes.filter(({ checked }) => checked).map(({ value }) => ({ method: value }));
    if (!methods.length) throw new Error("Tick at least one method.");
    goToJob(
      await api.startJob("/v1/evaluations", {
        ...trainingSet(),
        methods,
        train_best: true,
        ...options,
      }),
    );
  };
  return [
    card(
      "Columns",
      hint(
        "Labels are several yes/no columns, or one column of tags such as “rock|vocal”. IDs and dates are left out of the features.",
      ),
      columnTable(dataset.columns, { after: { Role: role }, tools }),
    ),
    h(
      "div.halves",
      card(
        "Train",
        hint("Its settings are chosen from your rows."),
        form(
          train,
          h(
            "div.row",
            field("Method", select(Object.entries(METHODS), { name: "method" })),
            primary("Train the classifier"),
          ),
        ),
      ),
      card(
        "Compare methods",
        form(
          compare,
          h(
            "div.row",
            boxes.map((box) => h("label.choice", box, METHODS[box.value])),
          ),
          h("div.row", field("Folds", numberInput("folds", 3)), primary("Compare the methods")),
        ),
      ),
    ),
  ];
}
