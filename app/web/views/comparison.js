// Split a network's rows into two groups, and test whether their networks differ.

import { goToJob } from "../address.js";
import * as api from "../api.js";
import { count, decimal, h, moment } from "../dom.js";
import { download, field, form, numberInput, primary, seedField, select } from "../parts/forms.js";
import { resultOf } from "../parts/progress.js";
import { card, figure, heading, headlines, hint, link, notices, table } from "../parts/results.js";
import { describeRows } from "./network.js";
import { groupFields } from "./network_form.js";

const pValue = (p) => `p = ${p.toPrecision(2)}`;

export async function compareTab({ network, dataset, signal }) {
  const groups = groupFields(dataset.columns, "Groups by", ["Group A", "Group B"]);
  const ids = dataset.columns.filter(({ levels }) => !levels).map(({ name }) => [name, name]);
  const progress = h("div.status");

  async function submit(options) {
    if (!groups.name()) throw new Error("Choose the column that tells the two groups apart.");
    const { settings } = network.graph;
    const estimated = [];
    for (const where of [groups.where(0), groups.where(1)]) {
      const body = { ...settings, dataset_id: dataset.id, where: { ...settings.where, ...where } };
      estimated.push((await resultOf(progress, "/v1/networks", body, signal)).id);
    }
    goToJob(
      await api.startJob("/v1/comparisons", {
        network_a: estimated[0],
        network_b: estimated[1],
        ...options,
      }),
    );
  }
  const earlier = await earlierComparisons(dataset);
  return [
    card(
      "Do two groups have the same network?",
      hint(
        "Each group gets its own network, with these nodes and settings. A permutation test then compares the two.",
      ),
      form(
        submit,
        h(
          "div.row",
          groups.fields,
          field(
            "Same people, by",
            select([["", "independent groups"], ...ids], { name: "pair_by" }),
          ),
        ),
        h(
          "div.row",
          field("Permutations", numberInput("n_permutations", 1000)),
          field(
            "Correction",
            select(
              [
                ["none", "None"],
                ["holm", "Holm"],
                ["bh", "Benjamini-Hochberg"],
              ],
              { name: "adjust" },
            ),
          ),
          seedField(),
          primary("Compare the groups"),
        ),
        progress,
      ),
    ),
    earlier.length > 0 &&
      card(
        "Earlier comparisons in this dataset",
        table(earlier, {
          Made: (own) => link(`#/comparisons/${own.id}`, moment(own.created_at)),
          Rows: (own) => `${own.n_rows_a} and ${own.n_rows_b}`,
          "#Structure": (own) => pValue(own.structure.p_value),
          "#Global strength": (own) => pValue(own.global_strength.p_value),
        }),
      ),
  ];
}

async function earlierComparisons(dataset) {
  const [networks, comparisons] = await Promise.all(
    ["networks", "comparisons"].map((own) => api.get(`/v1/${own}?limit=1000`)),
  );
  const own = new Set(
    networks.items.filter(({ graph }) => graph.dataset_id === dataset.id).map(({ id }) => id),
  );
  return comparisons.items.filter(({ network_a }) => own.has(network_a));
}

export async function comparisonView({ id }) {
  const test = await api.get(`/v1/comparisons/${id}`);
  const [a, b] = await Promise.all(
    [test.network_a, test.network_b].map((own) => api.getIfAny(`/v1/networks/${own}`)),
  );
  const { structure, global_strength: strength } = test;
  const group = (letter, network) =>
    network &&
    card(
      link(
        `#/networks/${network.id}`,
        `${letter}: ${describeRows(network.graph.settings) || "all rows"}`,
      ),
      figure(
        `/v1/networks/${network.id}`,
        `network-${letter}`,
        count(network.graph.n_rows, "row"),
        a ? `?layout_of=${a.id}` : "",
      ),
    );
  return [
    heading(
      "Comparison of two networks",
      `${count(test.n_permutations, "permutation")}, with seed ${test.seed}${test.pair_by ? `, paired by ${test.pair_by}` : ""}`,
    ),
    notices(test),
    card(
      null,
      headlines({
        [`Structure: edges differ by up to ${decimal(structure.statistic)}`]: pValue(
          structure.p_value,
        ),
        [`Global strength: ${decimal(strength.a)} in A, ${decimal(strength.b)} in B`]: pValue(
          strength.p_value,
        ),
      }),
      figure(`/v1/comparisons/${id}`, "comparison", "The edges that differ most."),
      a &&
        download(
          "Download the report of A, with its newest comparison",
          `/v1/networks/${a.id}/report`,
          "report.html",
        ),
    ),
    h("div.halves", group("A", a), group("B", b)),
  ];
}
