// @ts-check
// A recovery study, which only a program starts.

import * as api from "../api.js";
import { count, decimal } from "../format.js";
import { renameAndDelete } from "../parts/keeping.js";
import { card, heading } from "../parts/layout.js";
import { notices } from "../parts/notices.js";
import { conclusion, figure, headlines, meanings, tableDownload } from "../parts/results.js";
import { titleOf } from "../wording/measures.js";

const SCORES = {
  edge_recall: "recall",
  edge_precision: "precision",
  specificity: "specificity",
  weight_correlation: "weight_correlation",
};

/** @param {Visit} visit */
export async function recoveryView({ collection, id }) {
  const path = `/v1/${collection}/${id}`;
  const study = await api.get(path);
  const name = study.name ?? "Recovery study";
  const scores = Object.entries(SCORES).map(([measure, own]) => [
    titleOf(measure),
    decimal(study[own]),
  ]);
  return [
    heading(
      name,
      `${count(study.repeats, "simulated network")} of ${count(study.n_nodes, "node")}, with ${count(study.n_rows, "row")} each`,
      renameAndDelete({ collection, id, name }, "#/jobs"),
    ),
    notices(study),
    card(
      null,
      conclusion(study.conclusion),
      headlines(Object.fromEntries(scores)),
      meanings(...Object.keys(SCORES)),
      figure(path, "recovery", "How well the networks were recovered."),
      tableDownload(path, "recovery"),
    ),
  ];
}
