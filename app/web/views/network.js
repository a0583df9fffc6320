import * as api from "../api.js";
import { count, decimal, h } from "../dom.js";
import { download } from "../parts/forms.js";
import { card, figure, heading, hint, link, notices, table, tabs } from "../parts/results.js";
import { compareTab } from "./comparison.js";
import { exploreTab } from "./explore.js";
import { accuracyTab, stabilityTab } from "./resampling.js";
import { simulationsTab } from "./simulations.js";

const TITLES = {
  explore: "Explore",
  centrality: "Centrality",
  accuracy: "Accuracy",
  stability: "Stability",
  compare: "Compare groups",
  simulations: "Simulations",
  download: "Report and files",
};

const describeRows = ({ where = {} }) =>
  Object.entries(where)
    .map(([column, value]) => `${column} is ${[value].flat().join(" or ")}`)
    .join(" and ");

function describeMethod({ method, rule, correlation }) {
  if (method === "glasso") return `glasso on ${correlation} correlations`;
  return method === "refit" ? "refit" : `eLasso, ${rule.toUpperCase()} rule`;
}

export function describeNetwork({ n_nodes, n_edges, n_rows, settings, calibration }) {
  const size = `${count(n_nodes, "node")} and ${count(n_edges, "edge")}`;
  if (n_rows === null) return `${size}, imported`;
  const where = describeRows(settings) && ` where ${describeRows(settings)}`;
  const method = describeMethod(settings) + (calibration ? ", calibrated" : "");
  return `${size}, from ${count(n_rows, "row")}${where} (${method}, gamma ${settings.gamma})`;
}

export async function networkView({ id, tab, query, signal }) {
  const views = {
    explore: exploreTab,
    centrality: centralityTab,
    accuracy: accuracyTab,
    stability: stabilityTab,
    compare: compareTab,
    simulations: simulationsTab,
    download: downloadTab,
  };
  if (!Object.hasOwn(views, tab)) tab = "explore";
  const path = `/v1/networks/${id}`;
  const network = await api.get(path);
  const { dataset_id, settings } = network.graph;
  const dataset = dataset_id && (await api.get(`/v1/datasets/${dataset_id}`));
  const needsRows = ["accuracy", "stability", "compare"].includes(tab);
  const title = `Network of ${settings.labels ? "the labels of " : ""}${dataset?.name ?? count(network.nodes.length, "node")}`;
  return [
    heading(
      title,
      describeNetwork(network.graph),
      ". ",
      dataset && link(`#/datasets/${dataset.id}/network`, "Open the dataset"),
    ),
    notices(network, false),
    tabs(`#/networks/${id}`, tab, TITLES),
    needsRows && !dataset
      ? card(null, hint("This needs the rows behind a network, and an imported one has none."))
      : await views[tab]({ network, dataset, path, query, signal }),
  ];
}

async function centralityTab({ path }) {
  const centrality = await api.get(`${path}/centrality`);
  const nodes = centrality.nodes.toSorted((a, b) => b.strength - a.strength);
  return card(
    null,
    figure(`${path}/centrality`, "centrality", "Centralities as z-scores, in order of strength."),
    notices(centrality),
    table(nodes, {
      Node: (node) => node.id,
      "#Strength": (node) => decimal(node.strength),
      "#Expected influence": (node) => decimal(node.expected_influence),
      "#Closeness": (node) => decimal(node.closeness, 4),
      "#Betweenness": (node) => decimal(node.betweenness, 1),
      "#Predictability": (node) => decimal(node.predictability),
    }),
    download("Download as CSV", `${path}/centrality`, "centrality.csv", {
      headers: { Accept: "text/csv" },
    }),
  );
}

function downloadTab({ path }) {
  const exported = (label, format, suffix) =>
    download(label, `${path}?format=${format}`, `network.${suffix}`);
  return [
    h(
      "div.halves",
      card(
        "Report",
        hint(
          "One HTML file with the figures, the tables and a methods paragraph. It holds the newest of each analysis that you ran.",
        ),
        download("Download the report", `${path}/report`, "report.html"),
      ),
      card(
        "For other programs",
        h(
          "div.row.tight",
          exported("Weight matrix (CSV)", "csv", "csv"),
          exported("GraphML", "graphml", "graphml"),
          exported("Node-link JSON", "node_link", "json"),
          exported("Cytoscape", "cytoscape", "cyjs"),
          exported("Graphology", "graphology", "graphology.json"),
          download("Spinet model", `${path}/export`, "network.spinet"),
        ),
      ),
    ),
    card(
      "Figure",
      figure(
        path,
        "network",
        "The network. Solid blue edges are positive, and dashed orange ones negative.",
      ),
    ),
  ];
}
