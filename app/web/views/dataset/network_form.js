// @ts-check
// From a dataset to a network. With `?from=`, it starts from that network's settings.

import * as api from "../../api.js";
import { h, refill } from "../../dom.js";
import { readDraft, saveDraft } from "../../drafts.js";
import { count, quoted } from "../../format.js";
import { numberField, primary, seedField, selectField } from "../../parts/controls.js";
import { jobAction, jobForm } from "../../parts/jobs.js";
import { card, folded, hint, row } from "../../parts/layout.js";
import { curesInPlace } from "../../parts/rereading.js";
import { groupFields, groupValues } from "../../parts/row_groups.js";
import { choicesBehind, nodeChoices, usualChoices } from "./node_choices.js";
import { nodeTable } from "./node_table.js";
import { ratingsCard } from "./ratings.js";

/**
 * @param {Visit} visit
 * @param {Dataset} dataset
 * @param {Roles} roles
 */
export async function networkForm({ query, signal }, dataset, roles) {
  const from = query.get("from");
  /** @type {Network | null} */
  const source = from && (await api.getIfAny(`/v1/networks/${encodeURIComponent(from)}`));
  const key = `${dataset.id}/network/${source?.id ?? ""}`;
  // Another reading may have other columns and scales, and then its choices start afresh.
  const layout = JSON.stringify([roles.items.map(({ name }) => name), roles.scales]);
  const draft = readDraft(`${key}/nodes`);
  const usual = source ? choicesBehind(roles, source) : usualChoices(roles);
  const choices = nodeChoices(roles, draft?.layout === layout ? draft.choices : usual);

  const initial = source ? valuesBehind(dataset, source.graph.settings) : {};
  const rows = groupFields(
    dataset.columns,
    "Only some rows, by",
    ["Has the value"],
    readDraft(key) ?? initial,
  );
  const settings = settingsFields();
  const [ratings, summary] = [h("div.stack"), h("p.hint", { role: "status" })];
  const nodes = () => choices.nodes().filter(({ name }) => name !== rows.chosen().column);

  const recount = () => {
    const kind = choices.keepsRatings() ? "A Gaussian" : "An Ising";
    summary.textContent = `${kind} network of ${count(nodes().length, "node")}.`;
    settings.suit(
      choices.keepsRatings(),
      nodes().some((own) => own.n_missing || own.missing.length),
    );
  };
  const draw = () => {
    table.draw();
    refill(ratings, ratingsCard(roles, choices, changed)).hidden = !ratings.children.length;
    recount();
  };
  const changed = () => {
    saveDraft(`${key}/nodes`, { layout, choices: choices.toSave() });
    draw();
  };
  const table = nodeTable(roles.items, choices, changed);

  /** @param {Fields} values */
  function start({ gaps, method, rule, correlation, gamma, min_sum, seed }) {
    const { column, values } = rows.chosen();
    const keepsRatings = choices.keepsRatings();
    const everyRow = keepsRatings ? "pairwise" : "impute";
    return api.startJob("/v1/networks", {
      dataset_id: dataset.id,
      columns: nodes().map(({ name }) => name),
      recode: choices.recode(),
      where: column && { [column]: values[0] },
      method: keepsRatings ? "glasso" : method,
      missing: gaps && (gaps === "drop" ? "listwise" : everyRow),
      ...{ rule, correlation, gamma, min_sum, seed },
    });
  }
  draw();
  return [
    await jobForm(
      { key, initial, signal, start, onChange: recount, cures: curesInPlace(dataset, "network") },
      card("Which columns are the nodes?", table.element),
      ratings,
      card(
        null,
        row(settings.gaps, rows.fields),
        settings.advanced,
        h("div.row.tight", primary("Estimate the network"), summary),
      ),
    ),
    tagNetworks(dataset, roles, signal),
  ];
}

function settingsFields() {
  const gaps = selectField("Rows with missing answers", "gaps", {
    use: "Use every row",
    drop: "Drop them",
  });
  const gamma = numberField("Gamma", "gamma", { step: "any", min: 0 });
  const ising = [
    selectField("Method", "method", {
      elasso: "eLasso, as in IsingFit",
      refit: "Refit, with less shrinkage",
    }),
    selectField("Rule", "rule", { and: "AND", or: "OR" }),
    numberField("Selected on a sum of", "min_sum", { min: 0, placeholder: "none" }),
  ];
  const seed = seedField();
  const correlation = selectField("Correlations", "correlation", {
    spearman: "Spearman",
    pearson: "Pearson",
    polychoric: "Polychoric",
  });
  return {
    gaps,
    advanced: folded(
      "More settings",
      row(gamma, ising, correlation, seed),
      hint("A higher gamma gives fewer edges, and surer ones."),
    ),
    /** @type {(keepsRatings: boolean, hasGaps: boolean) => void} */
    suit(keepsRatings, hasGaps) {
      for (const own of ising) own.hidden = keepsRatings;
      correlation.hidden = !keepsRatings;
      gaps.hidden = !hasGaps;
      seed.hidden = keepsRatings || !hasGaps;
      gamma.querySelector("input")?.setAttribute("placeholder", keepsRatings ? "0.5" : "0.25");
    },
  };
}

/**
 * The form's values for a network's settings.
 * @param {Dataset} dataset
 * @param {Fields} settings
 */
function valuesBehind({ columns }, { method, missing, where = {}, ...rest }) {
  const [column, value] = Object.entries(where)[0] ?? [];
  return {
    ...rest,
    method: method === "glasso" ? null : method,
    gaps: missing === "listwise" ? "drop" : "use",
    ...groupValues(columns, { column, values: [value] }),
  };
}

/** @type {(dataset: Dataset, roles: Roles, signal: AbortSignal) => Child} */
function tagNetworks(dataset, { items }, signal) {
  const buttons = items
    .filter(({ role }) => role === "tags")
    .map(({ name }) =>
      jobAction(
        `Estimate the network of ${quoted(name)}`,
        () => api.startJob("/v1/networks", { dataset_id: dataset.id, labels: [name] }),
        signal,
      ),
    );
  return (
    buttons.length > 0 &&
    card(
      "Or a column of tags",
      hint("Each of its tags or ticked options becomes a node."),
      row(buttons),
    )
  );
}
