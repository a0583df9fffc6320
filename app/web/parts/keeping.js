// @ts-check
// Rename and delete stored things.

import { go, refresh } from "../address.js";
import * as api from "../api.js";
import { h } from "../dom.js";
import { count, quoted } from "../format.js";
import { field } from "./controls.js";
import { ask } from "./dialogs.js";
import { action } from "./forms.js";

/** @typedef {{collection: string, id: string, name: string}} Thing */

/** @type {Record<string, [string, string?]>} */
const NOUNS = {
  networks: ["network"],
  bootstraps: ["bootstrap"],
  stabilities: ["stability study", "stability studies"],
  evidence: ["weighing of evidence", "weighings of evidence"],
  comparisons: ["comparison of groups", "comparisons of groups"],
  interventions: ["simulation of treatments", "simulations of treatments"],
  "sample-size-studies": ["study of sample size", "studies of sample size"],
};
const ANALYSES = Object.keys(NOUNS).filter((collection) => collection !== "networks");

/**
 * @param {Thing} thing
 * @param {string} [afterDeletion] where to go then, if not to the same view
 */
export const renameAndDelete = (thing, afterDeletion) => [
  action("Rename", () => rename(thing), { className: "quiet", ariaLabel: `Rename ${thing.name}` }),
  action("Delete", () => askToDelete(thing, afterDeletion), {
    className: "quiet",
    ariaLabel: `Delete ${thing.name}`,
  }),
];

/** @param {Thing} thing */
async function rename({ collection, id, name }) {
  /** @param {Fields} values */
  const work = (values) => api.patch(`/v1/${collection}/${id}`, values);
  const input = h("input", { name: "name", value: name, required: true, maxLength: 1000 });
  if (await ask({ title: "Rename", label: "Save", work }, field("Name", input))) refresh();
}

/**
 * @param {Thing} thing
 * @param {string} [afterDeletion]
 */
async function askToDelete(thing, afterDeletion) {
  const others = await goingWith(thing);
  const work = () => api.remove(`/v1/${thing.collection}/${thing.id}?cascade=true`);
  const counts = Object.entries(NOUNS)
    .map(([collection, nouns]) => ({
      nouns,
      n: others.filter((own) => own.collection === collection && !own.isCopy).length,
    }))
    .filter(({ n }) => n > 0)
    .map(({ nouns, n }) => h("li", count(n, ...nouns)));
  const isDeleted = await ask(
    { title: `Delete ${quoted(thing.name)}?`, label: "Delete for good", work },
    counts.length
      ? [h("p", "These go with it:"), h("ul", counts)]
      : h("p", "Nothing else goes with it."),
    thing.collection === "datasets" &&
      h(
        "p.hint",
        "Classifiers that learnt from it stay, but can no longer show its rows or be trained again.",
      ),
  );
  if (!isDeleted) return;
  if (afterDeletion && afterDeletion !== location.hash) go(afterDeletion);
  else refresh();
}

/**
 * What the server deletes with it, in one step or not at all.
 * @param {Thing} thing
 */
async function goingWith({ collection, id }) {
  if (!["datasets", "networks"].includes(collection)) return [];
  const networks = (await api.listAll("networks")).filter(({ graph }) =>
    [graph.dataset_id, graph.calibrated_from].includes(id),
  );
  const ids = [id, ...networks.map((network) => network.id)];
  const analyses = await Promise.all(
    ANALYSES.map(async (own) =>
      (await api.listAll(own))
        .filter(({ network_id }) => ids.includes(network_id))
        .map((analysis) => ({ collection: own, id: analysis.id, isCopy: false })),
    ),
  );
  // The user never sees the calibrated copies as networks of their own.
  const made = networks.map((own) => ({
    collection: "networks",
    id: own.id,
    isCopy: ids.includes(own.graph.calibrated_from),
  }));
  return [...analyses.flat(), ...made];
}
