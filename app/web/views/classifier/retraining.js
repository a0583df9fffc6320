// @ts-check
// Train a classifier again, with one thing changed.

import * as api from "../../api.js";
import { jobAction } from "../../parts/jobs.js";
import { link } from "../../parts/layout.js";
import { readingCures, reread } from "../../parts/rereading.js";

/** @param {Classifier} classifier */
export const labelFieldsOf = ({ label_columns, tag_separator, recode, notices }) => ({
  labels: label_columns,
  tag_separator,
  recode,
  unlabelled: notices.some(({ code }) => code === "unlabelled-dropped") ? "drop" : "keep",
});

/**
 * @param {Classifier} classifier
 * @param {Dataset} dataset
 * @param {Fields} changes
 */
export function retrain(classifier, dataset, changes) {
  const { method, features, settings } = classifier;
  const { preset, objective, min_precision, seed } = settings;
  return api.startJob("/v1/classifiers", {
    dataset_id: dataset.id,
    ...labelFieldsOf(classifier),
    ...classifier.training_fields,
    ...{ method, features, preset, objective, min_precision, seed },
    embeddings: Boolean(settings.embedding_model),
    ...changes,
  });
}

/**
 * @param {Classifier} classifier
 * @param {Dataset} dataset
 * @param {AbortSignal} signal
 * @returns {Cures}
 */
export function classifierCures(classifier, dataset, signal) {
  /** @type {(label: string, changes: Fields) => Child} */
  const offer = (label, changes) =>
    jobAction(label, () => retrain(classifier, dataset, changes), signal);
  /** @type {(label: string, options: Fields) => Child} */
  const offerReading = (label, options) =>
    jobAction(label, async () => retrain(classifier, await reread(dataset, options), {}), signal);
  const toReading = () => link(`#/datasets/${dataset.id}/rows`, "Check how the file is read");
  return {
    ...readingCures(dataset, offerReading),
    sheet: toReading,
    "header-assumed": toReading,
    "many-unlabelled": () => offer("Train again without them", { unlabelled: "drop" }),
    recoded: ({ reversed }) =>
      reversed && offer("Swap yes and no", { recode: { ...classifier.recode, ...reversed } }),
  };
}
