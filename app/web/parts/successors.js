// @ts-check
// A network that is estimated again starts from the settings, names, groups and places of the last.

import * as api from "../api.js";
import { h } from "../dom.js";
import { forgetDrafts } from "../drafts.js";

/** @type {(datasetId: string, sourceId?: string) => string} */
export const settingsDraft = (datasetId, sourceId) => `${datasetId}/network/${sourceId ?? "new"}`;

/**
 * A link to the form, which drops what was typed there on an earlier visit.
 * @type {(network: Network, label: string) => Child}
 */
export const settingsLink = ({ id, graph: { dataset_id, settings, contemporaneous } }, label) =>
  dataset_id &&
  !settings.labels &&
  !contemporaneous &&
  h(
    "a",
    {
      href: `#/datasets/${dataset_id}/network?from=${id}`,
      onclick: () => forgetDrafts(settingsDraft(dataset_id, id)),
    },
    label,
  );

/**
 * @param {Network} source
 * @param {string} id of the new network
 */
export async function takeLooks(source, id) {
  const path = `/v1/networks/${id}`;
  /** @type {Network} */
  const { nodes } = await api.get(path);
  const earlier = new Map(source.nodes.map((node) => [node.id, node]));
  const shared = nodes.flatMap((node) => earlier.get(node.id) ?? []);
  const typed = nodes.map((node) => [node.id, earlier.get(node.id)?.group ?? "Other"]);
  await api.patch(path, {
    labels: Object.fromEntries(shared.map((node) => [node.id, node.label])),
    positions: Object.fromEntries(shared.map((node) => [node.id, [node.x, node.y]])),
    ...(shared.some(({ group }) => group) && {
      groups: source.graph.grouped_by ?? Object.fromEntries(typed),
    }),
  });
}
