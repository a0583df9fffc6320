// The bootstrap and the stability study.

import { goToJob } from "../address.js";
import * as api from "../api.js";
import { count, decimal, h, pair, words } from "../dom.js";
import { field, form, numberInput, primary, seedField } from "../parts/forms.js";
import { card, figure, headlines, hint, notices, table } from "../parts/results.js";

const MEASURES = ["strength", "expected_influence", "closeness", "betweenness"];

/** The result that the address names, or else the newest. */
export const resultIn = (collection, { network, query }) =>
  query.has(collection)
    ? api.get(`/v1/${collection}/${encodeURIComponent(query.get(collection))}`)
    : api.newest(collection, network.id);

function starter(title, text, path, label) {
  const submit = async (body) => goToJob(await api.startJob(path, body));
  const fields = h(
    "div.row",
    field("Resamples", numberInput("n_resamples", 1000)),
    seedField(),
    primary(label),
  );
  return card(title, hint(text), form(submit, fields));
}

const drawn = ({ n_resamples, seed }) => `${count(n_resamples, "resample")}, with seed ${seed}`;

export async function accuracyTab(context) {
  const result = await resultIn("bootstraps", context);
  const edges = result?.edges
    .filter(({ weight }) => weight)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
  return [
    starter(
      "How accurate are the edges?",
      "The bootstrap estimates the network again from many resamples of your rows.",
      `${context.path}/bootstrap`,
      "Run the bootstrap",
    ),
    result &&
      card(
        drawn(result),
        notices(result),
        figure(
          `/v1/bootstraps/${result.id}`,
          "edge-intervals",
          "Edge weights with their 95% bootstrap intervals.",
        ),
        edges.length > 0 &&
          table(edges, {
            Edge: pair,
            "#Weight": (edge) => decimal(edge.weight),
            "#95% interval": (edge) => `${decimal(edge.lower)} to ${decimal(edge.upper)}`,
            "#Found in": (edge) => `${Math.round(100 * edge.share_nonzero)}%`,
          }),
      ),
  ];
}

export async function stabilityTab(context) {
  const result = await resultIn("stabilities", context);
  return [
    starter(
      "How stable are the centralities?",
      "This drops ever more rows, and checks whether the same nodes stay central.",
      `${context.path}/stability`,
      "Run the stability study",
    ),
    result &&
      card(
        drawn(result),
        notices(result),
        headlines(
          Object.fromEntries(
            MEASURES.map((measure) => [words(measure), decimal(result.cs[measure])]),
          ),
        ),
        hint(
          "Each CS coefficient is the largest share of rows that can be dropped. By the usual advice, do not interpret a centrality below 0.25, and prefer 0.5 or more.",
        ),
        figure(
          `/v1/stabilities/${result.id}`,
          "stability",
          "Agreement with the full sample, as rows are dropped.",
        ),
      ),
  ];
}
