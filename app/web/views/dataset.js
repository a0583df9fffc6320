import * as api from "../api.js";
import { count } from "../dom.js";
import { heading, notices, tabs } from "../parts/results.js";
import { classifierForm } from "./classifier_form.js";
import { networkForm } from "./network_form.js";

export async function datasetView({ id, tab }) {
  const dataset = await api.get(`/v1/datasets/${id}`);
  tab ??= dataset.labels ? "classifier" : "network";
  return [
    heading(
      dataset.name ?? "Dataset",
      `${count(dataset.n_rows, "row")} and ${count(dataset.n_columns, "column")}`,
    ),
    notices(dataset),
    tabs(`#/datasets/${id}`, tab, {
      network: "Estimate a network",
      classifier: "Train a classifier",
    }),
    tab === "classifier" ? classifierForm(dataset) : networkForm(dataset),
  ];
}
