// @ts-check
// What the network expects of the other nodes, when some are known.

import * as api from "../../api.js";
import { fill, h } from "../../dom.js";
import { readDraft, saveDraft } from "../../drafts.js";
import { percent } from "../../format.js";
import { button, select } from "../../parts/controls.js";
import { outcomePlace, problemBox } from "../../parts/forms.js";
import { card, hint } from "../../parts/layout.js";
import { notices } from "../../parts/notices.js";
import { track } from "../../parts/results.js";
import { table } from "../../parts/tables.js";

/** @type {[Value, string][]} */
const STATES = [
  ["", "unknown"],
  [1, "yes"],
  [0, "no"],
];

/** @param {Network} network */
export const hasChances = ({ nodes }) => nodes[0].threshold !== null;

/** @param {Fields} answer */
export const sourceOfChances = ({ calibrated }) =>
  calibrated
    ? "This comes from calibrated weights, which keep the edges and reproduce the data."
    : "This comes from the network's own weights.";

/**
 * @param {NetworkVisit} visit
 * @param {HTMLElement[]} names each node's button
 * @param {(chances: number[], known: (number | null)[]) => void} onChange
 */
export function chancesCard({ network, signal }, names, onChange) {
  const key = `${network.id}/known`;
  const saved = readDraft(key) ?? [];
  const pickers = network.nodes.map(({ id, label }, at) =>
    select(STATES, {
      ariaLabel: `Answer to ${label ?? id}`,
      value: saved[at] ?? "",
      onchange: ask,
    }),
  );
  const cells = network.nodes.map(() => h("div"));
  const outcome = outcomePlace();
  let latest = 0;

  function start() {
    fill(outcome, hint("Working out the chances…"));
    ask();
  }

  async function ask() {
    const known = pickers.map(({ value }) => (value === "" ? null : Number(value)));
    saveDraft(key, known);
    const turn = ++latest;
    const answer = await api
      .post(`/v1/networks/${network.id}/predict`, { rows: [known], seed: 1 })
      .catch((error) => error);
    if (turn !== latest || signal.aborted) return;
    const chances = answer.probabilities?.[0];
    cells.forEach((cell, at) =>
      fill(cell, chances && known[at] === null && [percent(chances[at]), track(chances[at])]),
    );
    if (!chances) return void fill(outcome, problemBox(answer));
    fill(
      outcome,
      notices(answer),
      hint(sourceOfChances(answer)),
      !answer.exact && hint("With this many unknown nodes, the chances are simulated."),
    );
    onChange(chances, known);
  }

  const reset = () => {
    for (const picker of pickers) picker.value = "";
    ask();
  };
  const element = card(
    null,
    h(
      "div",
      h("div.row.apart", h("h2", "What if?"), button("Reset", reset, { className: "quiet" })),
      hint("Set some answers to see the others' chances."),
    ),
    outcome,
    table([...names.keys()], {
      Node: (at) => names[at],
      Answer: (at) => pickers[at],
      "#Chance": (at) => cells[at],
    }),
  );
  return { element, start };
}
