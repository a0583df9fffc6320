// @ts-check
// What the network expects of the other nodes, when some are known.

import * as api from "../../api.js";
import { fill, h } from "../../dom.js";
import { readDraft, saveDraft } from "../../drafts.js";
import { percent } from "../../format.js";
import { button, select } from "../../parts/controls.js";
import { attempt, outcomePlace, problemBox } from "../../parts/forms.js";
import { card, hint } from "../../parts/layout.js";
import { notices } from "../../parts/notices.js";
import { track } from "../../parts/results.js";
import { table } from "../../parts/tables.js";
import { calibrated, calibrationWarnings, sourceOfChances } from "./calibrated.js";

/** @type {[Value, string][]} */
const STATES = [
  ["", "unknown"],
  [1, "yes"],
  [0, "no"],
];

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
  const [calibration, outcome] = [outcomePlace(), outcomePlace()];
  /** @type {string | null} */
  let sourceId = null;
  let latest = 0;

  function start() {
    attempt(calibration, async () => {
      sourceId = await calibrated(network, calibration, signal);
      ask();
      return notices({ notices: await calibrationWarnings(network, sourceId) });
    });
  }

  async function ask() {
    const known = pickers.map(({ value }) => (value === "" ? null : Number(value)));
    saveDraft(key, known);
    if (!sourceId) return start();
    const turn = ++latest;
    const answer = await api
      .post(`/v1/networks/${sourceId}/predict`, { rows: [known], seed: 1 })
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
      hint(
        `Set some answers to see the others' chances. They come from ${sourceOfChances(network)}.`,
      ),
    ),
    calibration,
    outcome,
    table([...names.keys()], {
      Node: (at) => names[at],
      Answer: (at) => pickers[at],
      "#Chance": (at) => cells[at],
    }),
  );
  return { element, start };
}
