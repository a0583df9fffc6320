// Split a network's rows into two groups, and test whether their networks differ.

import { goToJob } from "../address.js";
import * as api from "../api.js";
import { count, decimal, h, moment } from "../dom.js";
import { download, field, form, numberInput, primary, seedField, select } from "../parts/forms.js";
import { card, figure, heading, headlines, hint, link, notices, table } from "../parts/results.js";
import { groupFields } from "./network_form.js";

const pValue = (p) => `p = ${p.toPrecision(2)}`;

export async function compareTab({ network, dataset }) {
  const groups = groupFields(dataset.columns, "Groups by", ["Group A", "Group B"]);
  const ids = dataset.columns.filter(({ levels }) => !levels).map(({ name }) => [name, name]);

  async function submit(options) {
    if (!groups.name()) throw new Error("Choose the column that tells the two groups apart.");
    const by = groups.name();
    const values = [0, 1].map((at) => groups.where(at)[by]);
    goToJob(await api.startJob(`/v1/networks/${network.id}/compare`, { by, values, ...options }));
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
  const source = await api.getIfAny(`/v1/networks/${test.network_id ?? test.network_a}`);
  const { structure, global_strength: strength } = test;
  const path = `/v1/comparisons/${id}`;
  return [
    heading(
      "Comparison of two networks",
      `${count(test.n_permutations, "permutation")}, with seed ${test.seed}${test.pair_by ? `, paired by ${test.pair_by}` : ""}`,
    ),
    notices(test),
    card(
      null,
      h("p", test.conclusion),
      headlines({
        [`Structure: edges differ by up to ${decimal(structure.statistic)}`]: pValue(
          structure.p_value,
        ),
        [`Global strength: ${decimal(strength.a)} for ${test.name_a}, ${decimal(strength.b)} for ${test.name_b}`]:
          pValue(strength.p_value),
      }),
      figure(path, "comparison", "The edges that differ most."),
      source && download("Download the report", `/v1/networks/${source.id}/report`, "report.html"),
    ),
    test.networks &&
      card(null, figure(path, "networks", "The networks that were tested.", "?show=networks")),
  ];
}
