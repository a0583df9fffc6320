// @ts-check
import * as api from "../../api.js";
import { count, percent, whole } from "../../format.js";
import { numberField, primary, seedField } from "../../parts/controls.js";
import { card, row } from "../../parts/layout.js";
import { conclusion, figure, headlines, meanings, tableDownload } from "../../parts/results.js";
import { table } from "../../parts/tables.js";
import { analysisTab } from "./runs.js";

const SHARE = { min: 1, max: 100, required: true };

/** @param {NetworkVisit} visit */
export const sampleSizeTab = (visit) =>
  analysisTab(visit, {
    collection: "sample-size-studies",
    question: "How many rows would a study need?",
    explanation:
      "Studies of ever more rows are simulated from this network, until enough of them find enough of its edges.",
    initial: (run) => ({
      recall: Math.round(100 * (run?.target_recall ?? 0.6)),
      power: Math.round(100 * (run?.power ?? 0.8)),
      repeats: run?.repeats ?? 100,
      seed: run?.seed,
    }),
    fields: () =>
      row(
        numberField("Edges to find, in %", "recall", SHARE),
        numberField("In this % of studies", "power", SHARE),
        numberField("Studies at each size", "repeats", { min: 1 }),
        seedField(),
        primary("Find the sample size"),
      ),
    start: ({ recall, power, ...rest }) =>
      api.startJob(`${visit.path}/sample-size`, {
        target_recall: recall / 100,
        power: power / 100,
        ...rest,
      }),
    describe: ({ target_recall, power, repeats, seed }) =>
      (target_recall ? `${percent(target_recall)} of the edges in ${percent(power)} of ` : "") +
      `${count(repeats, "study", "studies")}, seed ${seed}`,
    show: (run, path) =>
      card(
        null,
        conclusion(run.conclusion),
        run.n_required && headlines({ "rows are needed": whole(run.n_required) }),
        figure(path, "sample-size", "How well the network is recovered at each size."),
        table(/** @type {Fields[]} */ (run.sizes), {
          "#Rows": ({ n_rows }) => whole(n_rows),
          "#Recall": ({ recall }) => percent(recall),
          "#Precision": ({ precision }) => percent(precision),
          "#Samples that succeed": ({ power }) => percent(power),
        }),
        meanings("edge_recall", "edge_precision", "power"),
        tableDownload(path, "sample-size"),
      ),
  });
