// @ts-check
import * as api from "../../api.js";
import { card } from "../../parts/layout.js";
import { notices } from "../../parts/notices.js";
import {
  conclusion,
  figure,
  meanings,
  measureColumns,
  tableDownload,
} from "../../parts/results.js";
import { table } from "../../parts/tables.js";
import { nodeNames } from "./nodes.js";

export const CENTRALITIES = ["strength", "expected_influence", "closeness", "betweenness"];

/** @param {NetworkVisit} visit */
export async function centralityTab({ network, path }) {
  const centrality = await api.get(`${path}/centrality`);
  /** @type {Fields[]} */
  const nodes = [...centrality.nodes].sort((a, b) => b.strength - a.strength);
  const [measures, nameOf] = [[...CENTRALITIES, "predictability"], nodeNames(network)];
  return [
    notices(centrality),
    card(
      null,
      conclusion(centrality.conclusion),
      figure(`${path}/centrality`, "centrality", "Centralities as z-scores, in order of strength."),
      table(nodes, { Node: ({ id }) => nameOf(id), ...measureColumns(measures) }),
      meanings(...measures),
      tableDownload(`${path}/centrality`, "centrality"),
    ),
  ];
}
