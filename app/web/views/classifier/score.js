// @ts-check
// Score a classifier on a labelled file that it has not seen.

import { go, viewOf } from "../../address.js";
import * as api from "../../api.js";
import { h } from "../../dom.js";
import { listed, moment } from "../../format.js";
import { resultOf } from "../../parts/jobs.js";
import { card, hint, link } from "../../parts/layout.js";
import { fileChooser, uploadTable } from "../../parts/reading.js";
import { namedThings } from "../lists.js";

/** @param {ClassifierVisit} visit */
export async function scoreTab({ classifier, signal }) {
  const chooser = fileChooser("Choose a labelled file", async (files, options, outcome) => {
    const dataset = await uploadTable(files, options);
    const job = await api
      .startJob("/v1/evaluations", { dataset_id: dataset.id, classifier_id: classifier.id })
      .catch(async (error) => {
        await api.remove(`/v1/datasets/${dataset.id}`);
        throw error;
      });
    go(viewOf((await resultOf(outcome, job, signal)).url));
  });
  const earlier = (await namedThings()).evaluations.filter(
    ({ classifier_id, folds }) => classifier_id === classifier.id && !folds,
  );
  const entries = earlier.map(({ id, name, facts, created_at }) =>
    h("li", link(`#/evaluations/${id}`, name), hint(`${facts}. ${moment(created_at)}`)),
  );
  return [
    card(
      "How does it do on new rows?",
      hint(
        `Choose a file like the one that it learnt from, with the right labels in ${listed(classifier.label_columns)}.`,
      ),
      chooser.element,
    ),
    entries.length > 0 && card("Earlier scores", h("ul.entries", entries)),
  ];
}
