// @ts-check
// Read a stored dataset's file again, with other options.

import { go } from "../address.js";
import * as api from "../api.js";
import { copyDrafts } from "../drafts.js";
import { listed, quoted } from "../format.js";
import { action } from "./forms.js";

/** @type {(dataset: Dataset, options: Fields) => Promise<Dataset>} */
export const reread = (dataset, options) => api.post(`/v1/datasets/${dataset.id}/reread`, options);

/** @type {(dataset: Dataset, values: Value[]) => Fields} */
export const withMissing = ({ options }, values) => ({
  missing_values: [...new Set([...(options.missing_values ?? []), ...values.map(String)])],
});

/** @param {Value[]} values */
export const markAsMissing = (values) => `Mark ${listed(values)} as missing in every column`;

/**
 * The new reading takes the old one's place, unless something was made from that.
 * @param {Dataset} dataset
 * @param {Fields} options
 * @param {string} tab to open then
 */
export async function replaceReading(dataset, options, tab) {
  const { id } = await reread(dataset, options);
  copyDrafts(dataset.id, id);
  if (await isUsed(dataset)) return go(`#/datasets/${id}/${tab}`);
  await api.remove(`/v1/datasets/${dataset.id}`);
  location.replace(`#/datasets/${id}/${tab}`);
}

/** @param {Dataset} dataset */
async function isUsed({ id }) {
  const lists = ["networks", "classifiers", "evaluations", "jobs"].map((own) => api.listAll(own));
  return (await Promise.all(lists)).flat().some((own) => {
    const running = own.finished_at === null && own.inputs;
    return (own.graph ?? (running || own)).dataset_id === id;
  });
}

/**
 * For the notices and the problems that another reading mends.
 * @param {Dataset} dataset
 * @param {(label: string, options: Fields) => Child} offer makes the button for one
 * @returns {Cures}
 */
export function readingCures(dataset, offer) {
  /** @param {Value[]} values */
  const missing = (values = []) =>
    values.length > 0 && offer(markAsMissing(values), withMissing(dataset, values));
  return {
    sheet: ({ others = [] }) =>
      others.map((/** @type {string} */ sheet) => offer(`Read ${quoted(sheet)}`, { sheet })),
    "header-assumed": () => [
      offer("It is data", { header: false }),
      offer("It holds the names", { header: true }),
    ],
    "words-among-numbers": ({ subjects = [] }) =>
      missing([...new Set(subjects.map((/** @type {string[]} */ [, word]) => word))]),
    "words-in-numbers": ({ words }) => missing(words),
    "not-yes-no": ({ codes }) => missing(codes),
    "not-ordered": ({ codes }) => missing(codes),
    "label-not-yes-no": ({ codes }) => missing(codes),
  };
}

/**
 * Those cures on a dataset's own view.
 * @type {(dataset: Dataset, tab: string) => Cures}
 */
export const curesInPlace = (dataset, tab) =>
  readingCures(dataset, (label, options) =>
    action(label, () => replaceReading(dataset, options, tab)),
  );
