// @ts-check
// Name the nodes, find or assign their groups, and read which nodes bridge those.

import { refresh } from "../../address.js";
import * as api from "../../api.js";
import { h } from "../../dom.js";
import { saveDraft } from "../../drafts.js";
import { count, decimal, shortened } from "../../format.js";
import { primary } from "../../parts/controls.js";
import { action, form } from "../../parts/forms.js";
import { card, hint } from "../../parts/layout.js";
import {
  conclusion,
  figure,
  meanings,
  measureColumns,
  tableDownload,
} from "../../parts/results.js";
import { scrolling, table } from "../../parts/tables.js";
import { hasGroups, nodeNames } from "./nodes.js";

const BRIDGES = [
  "bridge_strength",
  "bridge_expected_influence",
  "bridge_closeness",
  "bridge_betweenness",
];

/** @param {NetworkVisit} visit */
export async function groupsTab(visit) {
  return [hasGroups(visit.network) && (await bridgesCard(visit)), editor(visit)];
}

/** @param {NetworkVisit} visit */
function editor({ network: { id, nodes }, path }) {
  const key = `${id}/names`;
  /** @type {(field: string, at: number) => HTMLInputElement} */
  const input = (field, at) =>
    h("input", {
      name: `${field}${at}`,
      ariaLabel: `${field === "label" ? "Name" : "Group"} of ${nodes[at].id}`,
      value: nodes[at][field] ?? "",
      placeholder: field === "label" ? nodes[at].id : "",
      size: 14,
    });
  const [labels, groups] = ["label", "group"].map((field) =>
    nodes.map((_, at) => input(field, at)),
  );
  /** @type {(inputs: HTMLInputElement[]) => Fields} */
  const byNode = (inputs) =>
    Object.fromEntries(nodes.map((node, at) => [node.id, inputs[at].value.trim()]));

  /** @param {Fields | string | null} grouping */
  async function store(grouping) {
    await api.patch(path, { labels: byNode(labels), ...(grouping !== "" && { groups: grouping }) });
    saveDraft(key, null);
    refresh();
  }
  function submit() {
    // Sent again, groups that were found would be reported as the user's own.
    if (groups.every(({ value }, at) => value === (nodes[at].group ?? ""))) return store("");
    return store(groups.some(({ value }) => value.trim()) ? byNode(groups) : null);
  }
  const rows = nodes.map((node, at) =>
    h(
      "tr",
      h("td", h("bdi", node.id), node.wording && h("bdi.hint.below", shortened(node.wording, 120))),
      h("td", labels[at]),
      h("td", groups[at]),
    ),
  );
  const head = ["Column", "Name in figures", "Group"].map((title) =>
    h("th", { scope: "col" }, title),
  );
  return card(
    "Names and groups",
    hint(
      "Groups colour the figures, and show which nodes are bridges. Type each node's group, or let Spinet find the nodes that hang together.",
    ),
    h(
      "div.row.tight",
      action("Find groups (walktrap)", () => store("walktrap")),
      action("Find groups (Louvain)", () => store("louvain")),
      nodes.some(({ group }) => group) && action("Remove the groups", () => store(null)),
    ),
    form({ key, submit }, scrolling(head, rows), h("div", primary("Save names and groups")))
      .element,
  );
}

/** @param {NetworkVisit} visit */
async function bridgesCard({ network, path }) {
  const nameOf = nodeNames(network);
  /** @type {Fields[]} */
  const nodes = (await api.get(`${path}/centrality`)).nodes;
  const [top] = nodes.sort((a, b) => b.bridge_strength - a.bridge_strength);
  const groups = count(new Set(nodes.map(({ group }) => group)).size, "group");
  const query = `?${new URLSearchParams(BRIDGES.map((own) => ["measures", own]))}`;
  return card(
    null,
    conclusion(
      top.bridge_strength
        ? `The ${groups} are joined most strongly through ${nameOf(top.id)}, with a bridge strength of ${decimal(top.bridge_strength)}.`
        : `No edge joins the ${groups}.`,
    ),
    figure(
      `${path}/centrality`,
      "bridges",
      "Centralities towards the other groups, as z-scores.",
      query,
    ),
    table(nodes, {
      Node: ({ id }) => nameOf(id),
      Group: ({ group }) => group,
      ...measureColumns(BRIDGES),
    }),
    meanings(...BRIDGES),
    tableDownload(`${path}/centrality`, "bridges"),
  );
}
