import { remember } from "../address.js";
import * as api from "../api.js";
import { count, decimal, fill, h, words } from "../dom.js";
import { field, select } from "../parts/forms.js";
import { bars, card, heading, hint, link, notices, table } from "../parts/results.js";
import { METHODS } from "./classifier_form.js";

const HIGHER_IS_BETTER = ["average_precision", "micro_f1", "macro_f1"];

const nameOf = ({ method, preset }) => METHODS[method] + (preset === "paper" ? " (paper)" : "");
const titleOf = (metric) => words(metric).replace("f1", "F1");

export async function evaluationView({ id, query }) {
  const evaluation = await api.get(`/v1/evaluations/${id}`);
  const { folds, seed, n_rows, labels, classifier_id } = evaluation;
  const results = evaluation.results.toSorted((a, b) => a.mean_rank - b.mean_rank);
  const metrics = Object.keys(results[0].metrics);
  const isBest = (result, metric) =>
    results.every(({ ranks }) => result.ranks[metric] <= ranks[metric]);
  const cell = (metric) => (result) =>
    h(isBest(result, metric) ? "strong" : "span", decimal(result.metrics[metric].mean, 3));
  const how = folds ? `${count(folds, "fold")}, with seed ${seed}` : "a stored classifier";
  return [
    heading(
      "Comparison of methods",
      `${count(n_rows, "row")} and ${count(labels.length, "label")}; ${how}`,
    ),
    notices(evaluation, false),
    card(
      `${nameOf(results[0])} has the best mean rank`,
      table(results, {
        Method: nameOf,
        ...Object.fromEntries(metrics.map((metric) => [`#${titleOf(metric)}`, cell(metric)])),
        "#Mean rank": (result) => decimal(result.mean_rank, 1),
      }),
      hint(
        "Lower is better for losses and errors, and higher for precision and F1. The best is bold. ",
        classifier_id && link(`#/classifiers/${classifier_id}`, "Open the winning classifier"),
      ),
    ),
    chart(results, metrics, query),
    card(
      `${nameOf(results[0])}, by label`,
      table(results[0].per_label, {
        Label: (own) => own.label,
        "#Rows": (own) => own.support.toLocaleString("en"),
        "#Precision": (own) => decimal(own.precision),
        "#Recall": (own) => decimal(own.recall),
      }),
    ),
  ];
}

function chart(results, metrics, query) {
  const place = h("div.stack");
  const picker = select(metrics.map((metric) => [metric, titleOf(metric)]));
  picker.value = metrics.includes(query.get("metric")) ? query.get("metric") : "average_precision";
  const draw = () => {
    const metric = picker.value;
    const highest = Math.max(...results.map((result) => result.metrics[metric].mean ?? 0));
    const items = results
      .toSorted((a, b) => a.ranks[metric] - b.ranks[metric])
      .map((result, at) => {
        const { mean, sd } = result.metrics[metric];
        return {
          label: nameOf(result),
          share: mean / (highest || 1),
          text: decimal(mean, 3) + (sd === null ? "" : ` ± ${decimal(sd, 3)}`),
          chosen: at === 0,
        };
      });
    fill(
      place,
      bars(items),
      hint(
        `${HIGHER_IS_BETTER.includes(metric) ? "Higher" : "Lower"} is better. The mean and SD are over the folds.`,
      ),
    );
  };
  picker.onchange = () => (remember("metric", picker.value), draw());
  draw();
  return card(null, field("Measure", picker), place);
}
