// @ts-check
// Which columns become a network's nodes, and how each is coded. It has no elements of the page.

/** @typedef {ReturnType<typeof nodeChoices>} Choices */

const NODE_ROLES = ["yes_no", "rating", "number", "group"];

/** @param {Item} item */
export const canBeNode = ({ role, levels }) =>
  NODE_ROLES.includes(role) && (role === "number" || Boolean(levels));

/**
 * The values of a column, less its codes for a missing answer.
 * @param {Item} item
 */
export const answersOf = ({ levels, missing }) =>
  (levels ?? []).filter((own) => !missing.includes(own));

/**
 * @param {Roles} roles
 * @param {NodeChoices} saved
 */
export function nodeChoices({ items }, saved) {
  const ticked = new Set(saved.ticked);
  const own = new Map(saved.own);

  /** @param {Item} item */
  const roleOf = (item) => own.get(item.name)?.role ?? item.role;
  /**
   * A column of two numbers that the user calls a rating joins the scale of numbers, which is first.
   * @param {Item} item
   */
  const scaleOf = (item) => saved.scales[item.scale ?? 0];
  /** @param {Item} item */
  const isGraded = (item) => ["rating", "number"].includes(roleOf(item));
  /** @param {Item} item */
  const cutOf = (item) =>
    own.get(item.name)?.cut ?? (roleOf(item) === "rating" ? scaleOf(item).cut : null);
  /** @param {Item} item */
  const yesOf = (item) => own.get(item.name)?.yes ?? item.yes;
  const nodes = () => items.filter(({ name }) => ticked.has(name));
  const keepsRatings = () => {
    const nGraded = nodes().filter(isGraded).length;
    return nGraded > 0 && (saved.keepsRatings ?? 2 * nGraded >= nodes().length);
  };

  /**
   * Its entry in the request's `recode`, or null where the server's default is meant.
   * @param {Item} item
   */
  function ruleOf(item) {
    const cut = cutOf(item);
    if (roleOf(item) === "number") {
      if (keepsRatings()) return null;
      return cut === null ? { median: true } : { at_least: cut };
    }
    if (roleOf(item) === "rating") {
      const { values } = scaleOf(item);
      const isPlain = typeof values[0] === "number" && !item.missing.length;
      if (keepsRatings()) return isPlain ? null : { order: values };
      if (isPlain) return { at_least: cut };
      const at = values.findIndex((value) => value === cut);
      return { ones: values.slice(at), zeros: values.slice(0, at) };
    }
    const [answers, ones] = [answersOf(item), yesOf(item)];
    const isDefault = !own.get(item.name)?.yes && !item.missing.length;
    if (isDefault || !ones.length) return null;
    // One value beside blanks is a ticked box, and there a blank means no.
    return {
      ones,
      zeros: answers.length > 1 ? answers.filter((one) => !ones.includes(one)) : [null],
    };
  }

  return {
    ticked,
    scales: saved.scales,
    nodes,
    roleOf,
    scaleOf,
    isGraded,
    cutOf,
    yesOf,
    keepsRatings,
    /** @param {boolean} keeps */
    keepRatings: (keeps) => void (saved.keepsRatings = keeps),
    /** @type {(item: Item, changes: OwnChoice) => void} */
    choose: ({ name }, changes) => void own.set(name, { ...own.get(name), ...changes }),
    /**
     * For every rating on it, also those that had a cut-off of their own.
     * @type {(scale: NodeChoices["scales"][0], cut: Value) => void}
     */
    cutScale(scale, cut) {
      scale.cut = cut;
      for (const item of items.filter((one) => roleOf(one) === "rating" && scaleOf(one) === scale))
        delete own.get(item.name)?.cut;
    },
    recode: () =>
      Object.fromEntries(
        nodes()
          .map((item) => [item.name, ruleOf(item)])
          .filter(([, rule]) => rule),
      ),
    /** @returns {NodeChoices} */
    toSave: () => ({ ...saved, ticked: [...ticked], own: [...own] }),
  };
}

/**
 * Measures such as age are nodes only where there is little else.
 * @param {Roles} roles
 * @returns {NodeChoices}
 */
export function usualChoices({ items, scales }) {
  const answers = items.filter(({ role }) => ["yes_no", "rating"].includes(role));
  const numbers = items.filter(({ role }) => role === "number");
  return {
    ticked: [...answers, ...(numbers.length > answers.length ? numbers : [])].map(
      ({ name }) => name,
    ),
    keepsRatings: null,
    scales: scales.map(({ values }) => ({
      values: [...values],
      cut: values[Math.floor(values.length / 2)],
    })),
    own: [],
  };
}

/**
 * Those that a network was estimated with.
 * @param {Roles} roles
 * @param {Network} network
 * @returns {NodeChoices}
 */
export function choicesBehind(roles, { nodes, graph: { settings } }) {
  const { scales } = usualChoices(roles);
  const rules = new Map(nodes.map(({ id, recoded }) => [id, recoded?.rule ?? {}]));
  /** @type {NodeChoices["own"]} */
  const own = [];
  for (const item of roles.items.filter(({ name }) => rules.has(name))) {
    const { at_least, order, ones, zeros = [] } = rules.get(item.name);
    const scale = item.scale === null ? null : scales[item.scale];
    const inOrder = order ?? (ones && [...zeros, ...ones]);
    if (scale && inOrder?.length === scale.values.length) scale.values = inOrder;
    const cut = at_least ?? scale?.values.find((value) => ones?.includes(value));
    if (scale && cut !== undefined) scale.cut = cut;
    if (cut !== undefined)
      own.push([item.name, { cut, role: item.role === "number" ? "number" : "rating" }]);
    else if (ones) own.push([item.name, { yes: ones }]);
  }
  return { ticked: [...rules.keys()], keepsRatings: settings.method === "glasso", scales, own };
}
