// @ts-check
// What stored things are called, and how they are told apart.

import { count, percent } from "../format.js";

/** @type {Record<string, string>} */
export const METHODS = {
  gkl: "GKL",
  rakel: "RAkEL",
  label_powerset: "Label powerset",
  binary_relevance: "Binary relevance",
  mlknn: "ML-kNN",
  iblr: "IBLR",
  bpmll: "BP-MLL",
};

/** @type {Record<string, string>} */
const OBJECTIVES = {
  balanced: "common and rare labels in balance",
  hamming: "fewest mistakes",
  micro_f1: "precision and recall in balance",
  macro_f1: "rare labels count fully",
};

/** @type {(network: Stored, datasetName?: string | null) => string} */
export function networkName({ name, graph }, datasetName) {
  if (name) return name;
  if (!datasetName) return "Imported network";
  return `Network of ${graph.settings.labels ? "the labels of " : ""}${datasetName}`;
}

/** @type {(classifier: Stored, datasetName?: string | null) => string} */
export const classifierName = ({ name }, datasetName) =>
  name ?? (datasetName ? `Classifier of ${datasetName}` : "Classifier");

/** @type {(evaluation: Stored, datasetName?: string | null) => string} */
export const evaluationName = ({ name, folds }, datasetName) =>
  name ?? `${folds ? "Comparison of methods" : "Score"}${datasetName ? ` on ${datasetName}` : ""}`;

/** @param {Stored} dataset */
export const datasetName = ({ name }) => name ?? "Unnamed dataset";

/** @param {Stored} network */
export function describeNetwork({ graph: { n_nodes, n_edges, n_rows, settings, calibration } }) {
  const size = `${count(n_nodes, "node")} and ${count(n_edges, "edge")}`;
  if (n_rows === null) return size;
  const details = [describeMethod(settings), `gamma ${settings.gamma}`];
  if (settings.missing === "impute") details.push("gaps filled in");
  if (calibration) details.push("calibrated");
  return `${size}, from ${count(n_rows, "row")}${describeRows(settings)} (${details.join(", ")})`;
}

/** @param {Fields} settings */
function describeMethod({ method, rule, correlation }) {
  if (method === "glasso")
    return `Gaussian, on ${correlation[0].toUpperCase()}${correlation.slice(1)} correlations`;
  return method === "refit" ? "refit" : `eLasso, ${rule.toUpperCase()} rule`;
}

/** @param {Fields} settings */
function describeRows({ where = {} }) {
  /** @param {any} kept a value, a list or a range */
  const inWords = (kept) =>
    kept?.constructor === Object
      ? Object.entries(kept)
          .map(([end, number]) => `${end.replace("_", " ")} ${number}`)
          .join(" and ")
      : [kept].flat().join(" or ");
  const parts = Object.entries(where).map(([column, kept]) => `${column} is ${inWords(kept)}`);
  return parts.length ? ` where ${parts.join(" and ")}` : "";
}

/** @param {Stored} classifier */
export function describeClassifier({ method, labels, n_rows, settings }) {
  const goal = settings.min_precision
    ? `precision of ${percent(settings.min_precision)}`
    : OBJECTIVES[settings.objective ?? "hamming"];
  return `${count(labels.length, "label")}, from ${count(n_rows, "row")} (${METHODS[method]}, ${goal})`;
}

/** @param {Stored} evaluation */
export const describeEvaluation = ({ folds, n_rows, seed }) =>
  count(n_rows, "row") + (folds ? `, in ${count(folds, "fold")} with seed ${seed}` : "");
