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
