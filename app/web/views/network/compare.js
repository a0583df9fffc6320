// @ts-check
// Split a network's rows into two groups, and test whether their networks differ.

import * as api from "../../api.js";
import { count } from "../../format.js";
import {
  field,
  numberField,
  primary,
  seedField,
  select,
  selectField,
} from "../../parts/controls.js";
import { jobAction } from "../../parts/jobs.js";
import { row } from "../../parts/layout.js";
import { groupFields, groupValues } from "../../parts/row_groups.js";
import { comparisonResult, describeComparison } from "../comparison.js";
import { nodeNames } from "./nodes.js";
import { analysisTab } from "./runs.js";

const ADJUSTMENTS = { holm: "Holm", bh: "Benjamini-Hochberg", none: "None" };

/** @param {NetworkVisit} visit */
export async function compareTab(visit) {
  const { network, dataset, path, signal } = visit;
  const { items } = await api.rolesOf(/** @type {Dataset} */ (dataset));
  const used = [
    ...network.nodes.map(({ id }) => id),
    ...Object.keys(network.graph.settings.where ?? {}),
  ];
  const likely = items.find(({ name, role }) => role === "group" && !used.includes(name));
  /** @type {[string, string][]} */
  const ids = items
    .filter(({ role, levels }) => role === "id" || !levels)
    .map(({ name }) => [name, name]);
  /** @type {ReturnType<typeof groupFields>} */
  let groups;
  /** @type {(chosen: Fields, settings: Fields) => Promise<Job>} */
  const start = ({ column: by, values }, { n_permutations, adjust, pair_by, seed }) => {
    if (!by) throw new Error("Choose the column that tells the two groups apart.");
    return api.startJob(`${path}/compare`, { by, values, n_permutations, adjust, pair_by, seed });
  };

  return analysisTab(visit, {
    collection: "comparisons",
    question: "Do two groups have the same network?",
    explanation:
      "Each group gets its own network, with these nodes and settings. A permutation test then compares the two.",
    initial: (run) => ({
      ...(run ? groupValues(items, groupsBehind(run)) : { column: likely?.name }),
      n_permutations: run?.n_permutations ?? 1000,
      ...{ adjust: run?.adjust, pair_by: run?.pair_by, seed: run?.seed },
    }),
    fields(values) {
      groups = groupFields(items, "Groups by", ["Group A", "Group B"], values);
      return [
        row(
          groups.fields,
          field(
            "Same people twice, by",
            select([["", "No, other people"], ...ids], { name: "pair_by" }),
          ),
        ),
        row(
          numberField("Permutations", "n_permutations", { min: 1 }),
          selectField("Correction for many tests", "adjust", ADJUSTMENTS),
          seedField(),
          primary("Compare the groups"),
        ),
      ];
    },
    start: (values) => start(groups.chosen(), values),
    cures: (run) => ({
      "few-draws": ({ n_needed }) =>
        n_needed &&
        jobAction(
          `Run ${count(n_needed, "permutation")}`,
          () => start(groupsBehind(run), { ...run, n_permutations: n_needed }),
          signal,
        ),
    }),
    describe: describeComparison,
    show: (run) => comparisonResult(run, nodeNames(network)),
  });
}

/** @param {Stored} run */
function groupsBehind({ networks }) {
  const [a, b] = ["a", "b"].map((own) => networks?.[own].graph.settings.where ?? {});
  const column = Object.keys(a).find((name) => a[name] !== b[name]);
  return { column, values: column ? [a[column], b[column]] : [] };
}
