// @ts-check
// How good a classifier is, and the choice between precision and recall.

import { h } from "../../dom.js";
import { count, decimal, percent } from "../../format.js";
import { numberField, primary, radio } from "../../parts/controls.js";
import { jobForm } from "../../parts/jobs.js";
import { card, hint } from "../../parts/layout.js";
import { conclusion, figure, headlines, meanings, tableDownload } from "../../parts/results.js";
import { table } from "../../parts/tables.js";
import { titleOf } from "../../wording/measures.js";
import { LABEL_COLUMNS } from "../evaluation.js";
import { retrain } from "./retraining.js";

const METRICS = ["micro_f1", "macro_f1", "average_precision"];

/** @param {ClassifierVisit} visit */
export async function qualityTab(visit) {
  const { classifier, path } = visit;
  const { quality } = classifier;
  if (!quality)
    return [
      card(
        null,
        conclusion(
          "How good it is was not measured when it was trained. Train it again, or score it on a new file.",
        ),
      ),
      await goalCard(visit),
    ];
  const { precision, recall, metrics } = quality;
  return [
    card(
      null,
      conclusion(
        precision === null
          ? "It gives no label to any row. Aim at more recall below, or train it on more rows."
          : `Of the labels that it gives, ${percent(precision)} are right, and it finds ${percent(recall)} of the labels that rows have.`,
      ),
      hint(
        `This was measured on ${count(quality.n_rows, "training row")}, each left out of the fit that judged it.`,
      ),
      headlines({
        Precision: percent(precision),
        Recall: percent(recall),
        ...Object.fromEntries(METRICS.map((own) => [titleOf(own), decimal(metrics[own])])),
      }),
      meanings("precision", "recall", ...METRICS),
    ),
    await goalCard(visit),
    card(
      "By label",
      table(/** @type {Fields[]} */ (quality.per_label), {
        ...LABEL_COLUMNS,
        "#F1": ({ f1 }) => decimal(f1),
      }),
      tableDownload(path, "quality"),
      figure(path, "quality", "Each label's F1, where 1 is perfect."),
    ),
  ];
}

/** @param {ClassifierVisit} visit */
async function goalCard({ classifier, dataset, path, signal }) {
  const { objective = "hamming", min_precision } = classifier.settings;
  const share = numberField("Labels that must be right, in %", "share", {
    min: 1,
    max: 100,
    required: true,
  });
  /** @type {(value: string, label: string, meaning: string) => HTMLElement} */
  const goal = (value, label, meaning) => radio(label, meaning, { name: "goal", value });
  /** @type {(values: Fields) => Fields} */
  const changesFor = (values) =>
    values.goal === "precision"
      ? { objective: "balanced", min_precision: values.share / 100 }
      : { objective: values.goal, min_precision: null };
  const choice =
    dataset &&
    (await jobForm(
      {
        key: `${classifier.id}/goal`,
        initial: {
          goal: min_precision ? "precision" : objective,
          share: Math.round(100 * (min_precision ?? 0.9)),
        },
        signal,
        onChange: (values) => (share.hidden = values.goal !== "precision"),
        start: (values) => retrain(classifier, dataset, changesFor(values)),
      },
      goal(
        "balanced",
        "Serve common and rare labels alike",
        "It balances precision and recall, overall and for each label.",
      ),
      goal(
        "hamming",
        "Make the fewest mistakes",
        "It gives fewer labels, and may never give a rare one.",
      ),
      goal(
        "micro_f1",
        "Balance precision and recall",
        "It gives more labels, and some more wrong ones.",
      ),
      goal("macro_f1", "Find the rare labels too", "The most recall: each label counts the same."),
      goal(
        "precision",
        "Be right at a rate that I set",
        "It finds as many labels as that precision allows.",
      ),
      share,
      h(
        "div.row.tight",
        primary("Train again with this aim"),
        hint("This classifier stays as it is."),
      ),
    ));
  return card(
    "Which is worse: a wrong label, or a missed one?",
    h(
      "div.halves",
      choice ?? hint("Another aim needs the training rows, which are not on this server."),
      classifier.quality &&
        figure(
          `${path}/curves`,
          "precision-recall",
          "The precision that each level of recall leaves.",
        ),
    ),
  );
}
