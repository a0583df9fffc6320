// @ts-check
// What a network's nodes are called.

/**
 * @param {Network} network
 * @returns {(id: string) => string} the user's own name for a node, if it has one
 */
export function nodeNames({ nodes }) {
  const names = new Map(nodes.map(({ id, label }) => [id, label]));
  return (id) => names.get(id) ?? id;
}

/** @param {Network} network */
export const hasGroups = ({ nodes }) => new Set(nodes.map(({ group }) => group)).size > 1;

/**
 * @param {Network} network
 * @returns {(edge: Edge) => string}
 */
export function edgeNames(network) {
  const nameOf = nodeNames(network);
  return ({ source, target }) =>
    `${nameOf(source)} ${network.directed ? "→" : "–"} ${nameOf(target)}`;
}

/**
 * Those of a result's centralities that its figure shows.
 * @type {(result: Fields) => string[]}
 */
export const usualMeasures = ({ measures }) =>
  measures.filter((/** @type {string} */ own) => !own.endsWith("_2step"));
