// @ts-check
// The scores of one classifier on a labelled file, or of several methods on the same rows.

import * as api from "../api.js";
import { h } from "../dom.js";
import { count, decimal, percent, whole } from "../format.js";
import { renameAndDelete } from "../parts/keeping.js";
import { card, heading, hint, link } from "../parts/layout.js";
import { notices } from "../parts/notices.js";
import { conclusion, figure, meanings, tableDownload } from "../parts/results.js";
import { table } from "../parts/tables.js";
import { titleOf } from "../wording/measures.js";
import { describeEvaluation, evaluationName, METHODS } from "../wording/things.js";

const METRICS = ["micro_f1", "macro_f1", "average_precision", "hamming_loss"];

/** @param {Fields} result */
const nameOf = ({ method, preset }) => METHODS[method] + (preset === "paper" ? " (paper)" : "");

/** @type {import("../parts/tables.js").Columns<Fields>} */
export const LABEL_COLUMNS = {
  Label: (own) => h("bdi", own.label),
  "#Rows": (own) => whole(own.support),
  "#Precision": (own) => percent(own.precision),
  "#Recall": (own) => percent(own.recall),
};

/** @param {Visit} visit */
export async function evaluationView({ collection, id }) {
  const path = `/v1/evaluations/${id}`;
  const evaluation = await api.get(path);
  const { folds, classifier_id } = evaluation;
  const dataset = await api.getIfAny(`/v1/datasets/${evaluation.dataset_id}`);
  const name = evaluationName(evaluation, dataset?.name);
  /** @type {Fields[]} */
  const results = [...evaluation.results].sort((a, b) => a.mean_rank - b.mean_rank);
  const [best, isContest] = [results[0], results.length > 1];

  /** @type {(metric: string) => (result: Fields) => Child} */
  const cell = (metric) => (result) => {
    const isBest = isContest && results.every(({ ranks }) => result.ranks[metric] <= ranks[metric]);
    return h(isBest ? "strong" : "span", decimal(result.metrics[metric].mean, 3));
  };
  const subject = isContest
    ? `${nameOf(best)} does best of ${count(results.length, "method")}. It`
    : `On these rows, ${folds ? nameOf(best) : "the classifier"}`;
  return [
    heading(
      name,
      describeEvaluation(evaluation),
      renameAndDelete({ collection, id, name }, "#/models"),
    ),
    notices(evaluation),
    card(
      null,
      conclusion(
        `${subject} has an overall F1 of ${decimal(best.metrics.micro_f1.mean)}, where 1 is perfect.`,
      ),
      classifier_id &&
        h(
          "p",
          link(
            `#/classifiers/${classifier_id}`,
            folds ? "Open the winning classifier" : "Back to the classifier",
          ),
        ),
      table(results, {
        Method: nameOf,
        ...Object.fromEntries(METRICS.map((metric) => [`#${titleOf(metric)}`, cell(metric)])),
        ...(isContest && {
          "#Mean rank": (/** @type {Fields} */ own) => decimal(own.mean_rank, 1),
        }),
      }),
      isContest && hint("The best of each column is bold."),
      meanings(...METRICS, ...(isContest ? ["mean_rank"] : [])),
      tableDownload(path, "scores"),
      figure(path, "scores", folds ? "Means and SDs over the folds." : "The scores on this file."),
    ),
    card(
      `${nameOf(best)}, by label`,
      table(best.per_label, LABEL_COLUMNS),
      meanings("precision", "recall"),
    ),
  ];
}
