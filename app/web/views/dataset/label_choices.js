// @ts-check
// Which columns a classifier predicts, and which it learns from. It has no elements of the page.

import { answersOf } from "./node_choices.js";

/** @typedef {{uses: [string, string][], yes: [string, Value[]][], separator: string}} Saved */

/**
 * @param {Item[]} items
 * @param {Saved} saved
 */
export function labelChoices(items, saved) {
  const [uses, yes] = [new Map(saved.uses), new Map(saved.yes)];
  /** @param {Item} item */
  const useOf = ({ name, role }) =>
    uses.get(name) ?? (["id", "other"].includes(role) ? "ignore" : "feature");
  const labels = () => items.filter((item) => useOf(item) === "label");
  const hasTags = () =>
    labels().length === 1 && ["tags", "text", "group"].includes(labels()[0].role);
  /** @param {Item} item */
  const isYesNoLabel = (item) =>
    useOf(item) === "label" && !hasTags() && answersOf(item).length > 1;

  /** @param {Item} item */
  const ruleOf = (item) => {
    const ones = yes.get(item.name) ?? (item.missing.length ? item.yes : []);
    return ones.length
      ? { ones, zeros: answersOf(item).filter((own) => !ones.includes(own)) }
      : null;
  };
  return {
    useOf,
    labels,
    hasTags,
    isYesNoLabel,
    /** @type {(item: Item, use: string) => void} */
    use: ({ name }, use) => void uses.set(name, use),
    /** @param {Item} item */
    yesOf: (item) => yes.get(item.name) ?? item.yes,
    /** @type {(item: Item, values: Value[]) => void} */
    countAsYes: ({ name }, values) => void yes.set(name, values),
    separator: () => saved.separator,
    /** @param {string} separator */
    separateBy: (separator) => void (saved.separator = separator),
    ignored: () => items.filter((item) => useOf(item) === "ignore").map(({ name }) => name),
    labelFields() {
      if (!labels().length) throw new Error("Choose at least one column that it should predict.");
      const rules = labels()
        .filter(isYesNoLabel)
        .map((item) => [item.name, ruleOf(item)]);
      return {
        labels: labels().map(({ name }) => name),
        tag_separator: (hasTags() && saved.separator) || undefined,
        recode: Object.fromEntries(rules.filter(([, rule]) => rule)),
      };
    },
    /** @returns {Saved} */
    toSave: () => ({ ...saved, uses: [...uses], yes: [...yes] }),
  };
}

/**
 * The file's own labels, or else its last column of tags, or else the yes/no columns beside a text.
 * @param {Dataset} dataset
 * @param {Item[]} items
 * @returns {Saved}
 */
export function usualLabelChoices(dataset, items) {
  /** @param {string} role */
  const named = (role) => items.filter((item) => item.role === role).map(({ name }) => name);
  const tags = named("tags").slice(-1);
  const labels = dataset.labels ?? (tags.length || !named("text").length ? tags : named("yes_no"));
  return { uses: labels.map((name) => [name, "label"]), yes: [], separator: "" };
}
