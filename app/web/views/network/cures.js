// @ts-check
// Buttons that estimate a network again, without what a warning is about.

import * as api from "../../api.js";
import { jobAction } from "../../parts/jobs.js";
import { link } from "../../parts/layout.js";
import { readingCures, reread } from "../../parts/rereading.js";
import { settingsLink, takeLooks } from "../../parts/successors.js";

/**
 * @param {Network} network
 * @param {Dataset} dataset
 * @param {AbortSignal} signal
 * @returns {Cures}
 */
export function networkCures(network, dataset, signal) {
  const { nodes, graph } = network;
  const { settings } = graph;
  /** @param {string} id */
  const finish = (id) => takeLooks(network, id);
  /** @type {(changes: Fields, from?: Dataset) => Promise<Job>} */
  const estimate = (changes, from = dataset) =>
    api.startJob("/v1/networks", { ...settings, ...changes, dataset_id: from.id });
  /** @type {(label: string, changes: Fields) => Child} */
  const offer = (label, changes) => jobAction(label, () => estimate(changes), signal, finish);
  /** @type {(label: string, options: Fields) => Child} */
  const offerReading = (label, options) =>
    jobAction(label, async () => estimate({}, await reread(dataset, options)), signal, finish);
  /** @param {string} label */
  const toSettings = (label) => settingsLink(network, label);
  const toReading = () => link(`#/datasets/${dataset.id}/rows`, "Check how the file is read");
  const varying = nodes.filter((node) => !node.set_aside).map((node) => node.id);

  return {
    ...readingCures(dataset, offerReading),
    // Another sheet or header has other columns, which these settings would not fit.
    sheet: toReading,
    "header-assumed": toReading,
    recoded: ({ reversed }) =>
      reversed && offer("Swap yes and no", { recode: { ...settings.recode, ...reversed } }),
    "weights-not-applied": ({ column }) => offer("Apply them", { sample_weight: column }),
    "not-in-battery": () => toSettings("Choose the columns"),
    "many-rows-dropped": ({ missing }) => missing && offer("Use every row", { missing }),
    "no-variance": () =>
      varying.length < 2 || settings.labels
        ? toSettings("Choose other columns or cut-offs")
        : offer("Leave them out", { columns: varying }),
    "empty-network": () =>
      settings.gamma > 0 && varying.length > 1 && offer("Try a gamma of 0", { gamma: 0 }),
    "made-constant": () => toSettings("Choose another cut-off"),
    "order-unknown": () => toSettings("Order the answers"),
    "values-not-ordered": () => toSettings("Order the answers"),
    "blanks-as-no": () => toSettings("Choose the columns"),
    "identical-columns": () => toSettings("Choose the columns"),
    "more-items-than-rows": () => toSettings("Choose fewer columns"),
  };
}
