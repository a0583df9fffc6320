// @ts-check
// The result of comparing two networks.

import * as api from "../api.js";
import { count, decimal, pValue } from "../format.js";
import { renameAndDelete } from "../parts/keeping.js";
import { card, heading, hint } from "../parts/layout.js";
import { notices } from "../parts/notices.js";
import { conclusion, figure, headlines, meanings, tableDownload } from "../parts/results.js";
import { table } from "../parts/tables.js";

/** @type {Record<string, string>} */
export const CORRECTIONS = {
  holm: "Holm's correction",
  bh: "Benjamini and Hochberg's correction",
  none: "no correction",
};

/** @param {Stored} test */
export const describeComparison = ({ name_a, name_b, n_permutations, adjust, pair_by, seed }) =>
  `${name_a} against ${name_b}${pair_by ? `, paired by ${pair_by}` : ""}: ` +
  `${count(n_permutations, "permutation")}, ${CORRECTIONS[adjust]}, seed ${seed}`;

/**
 * For one that belongs to no network's tab.
 * @param {Visit} visit
 */
export async function comparisonView({ collection, id }) {
  const test = await api.get(`/v1/comparisons/${id}`);
  const name = test.name ?? "Comparison of two networks";
  return [
    heading(name, describeComparison(test), renameAndDelete({ collection, id, name }, "#/models")),
    notices(test),
    comparisonResult(test, (node) => node),
  ];
}

/**
 * @param {Stored} test
 * @param {(node: string) => string} nameOf
 */
export function comparisonResult(test, nameOf) {
  const path = `/v1/comparisons/${test.id}`;
  const { structure, global_strength: strength, name_a, name_b } = test;
  /** @type {Record<string, (own: Fields) => string>} */
  const verdict = {
    [`#A: ${name_a}`]: ({ a }) => decimal(a),
    [`#B: ${name_b}`]: ({ b }) => decimal(b),
    [test.adjust === "none" ? "#p" : "#Corrected p"]: ({ p_adjusted }) => pValue(p_adjusted),
  };
  /** @type {(verdicts: Fields[]) => Fields[]} */
  const byP = (verdicts) => verdicts.toSorted((a, b) => a.p_value - b.p_value);
  const edges = byP(test.edges.filter((/** @type {Fields} */ { a, b }) => a || b));
  const nodes = byP(
    test.nodes.map((/** @type {Fields} */ { id, strength }) => ({ id, ...strength })),
  );
  const corrected = `The tests of single edges and nodes have ${CORRECTIONS[test.adjust]} for their number.`;
  return [
    card(
      null,
      conclusion(test.conclusion),
      hint(
        `${name_a} has ${count(test.n_rows_a, "row")}, and ${name_b} has ${count(test.n_rows_b, "row")}. ${corrected}`,
      ),
      headlines({
        [`Structure: edges differ by up to ${decimal(structure.statistic)}`]: `p = ${pValue(structure.p_value)}`,
        [`Global strength: ${decimal(strength.a)} against ${decimal(strength.b)}`]: `p = ${pValue(strength.p_value)}`,
      }),
      meanings("structure", "global_strength", "p_value"),
      test.networks &&
        figure(path, "networks", "The two networks, on one scale.", "?show=networks"),
    ),
    card(
      "Which edges differ?",
      figure(path, "differences", "The edges that differ most."),
      table(edges, {
        Edge: (edge) => `${nameOf(edge.source)} – ${nameOf(edge.target)}`,
        ...verdict,
      }),
      tableDownload(path, "comparison"),
    ),
    card(
      "Which nodes differ in strength?",
      figure(path, "centralities", "Both groups' centralities.", "?show=centrality"),
      table(nodes, { Node: (node) => nameOf(node.id), ...verdict }),
    ),
  ];
}
