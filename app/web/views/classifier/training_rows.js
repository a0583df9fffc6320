// @ts-check
// A classifier knows its training rows by their lines. The dataset has what they say.

import * as api from "../../api.js";
import { shortened } from "../../format.js";

const MOST_FEATURES = 6;

/**
 * Resolves to a function from a line to that row in a few words, or to "" without the dataset.
 * @param {ClassifierVisit} visit
 * @param {number[]} lines
 * @returns {Promise<(line: number) => string>}
 */
export async function trainingRows({ classifier, dataset }, lines) {
  if (!dataset || !lines.length) return () => "";
  const query = new URLSearchParams([...new Set(lines)].map((line) => ["line", `${line}`]));
  /** @type {Row[]} */
  const rows = (await api.get(`/v1/datasets/${dataset.id}/rows?${query}`)).items;
  const features = new Set(classifier.features);
  const columns = dataset.columns
    .map((column, at) => ({ ...column, at }))
    .filter(({ name }) => features.has(name));
  const texts = columns.filter(({ kind }) => kind === "text");
  /** @param {Row} row */
  const inWords = ({ values }) =>
    texts.length
      ? texts.map(({ at }) => shortened(values[at] ?? "", 240)).join(" · ")
      : columns
          .slice(0, MOST_FEATURES)
          .map(({ name, at }) => `${name}: ${values[at] ?? "missing"}`)
          .join(", ");
  const byLine = new Map(rows.map((row) => [row.line, inWords(row)]));
  return (line) => byLine.get(line) ?? "";
}
