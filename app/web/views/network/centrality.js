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
import { nodeNames, usualMeasures } from "./nodes.js";

/** @param {NetworkVisit} visit */
export async function centralityTab({ network, path }) {
  const centrality = await api.get(`${path}/centrality`);
  const [measures, nameOf] = [[...usualMeasures(centrality), "predictability"], nodeNames(network)];
  /** @type {Fields[]} */
  const nodes = [...centrality.nodes].sort((a, b) => b[measures[0]] - a[measures[0]]);
  return [
    notices(centrality),
    card(
      null,
      conclusion(centrality.conclusion),
      figure(
        `${path}/centrality`,
        "centrality",
        "Centralities as z-scores, with the most central node on top.",
      ),
      table(nodes, { Node: ({ id }) => nameOf(id), ...measureColumns(measures) }),
      meanings(...measures),
      tableDownload(`${path}/centrality`, "centrality"),
    ),
  ];
}
