// @ts-check
// The first rows as they were read, and every way to read them differently.

import * as api from "../../api.js";
import { h } from "../../dom.js";
import { saveDraft } from "../../drafts.js";
import { listed } from "../../format.js";
import { rowsTable } from "../../parts/answers.js";
import { primary } from "../../parts/controls.js";
import { action, form } from "../../parts/forms.js";
import { card, hint } from "../../parts/layout.js";
import { readingFields, readingOptions, readingValues } from "../../parts/reading.js";
import { markAsMissing, replaceReading, withMissing } from "../../parts/rereading.js";

const FIRST_ROWS = 8;

/**
 * @param {Dataset} dataset
 * @param {Roles} roles
 */
export async function rowsTab(dataset, { labels, missing_codes: missingCodes }) {
  const { items: rows } = await api.get(`/v1/datasets/${dataset.id}/rows?limit=${FIRST_ROWS}`);
  const isForTagging = labels.length > 0;
  /** @type {(tab: string, text: string, isLikely: boolean) => HTMLElement} */
  const next = (tab, text, isLikely) =>
    h(
      isLikely ? "a.button.primary" : "a.button",
      { href: `#/datasets/${dataset.id}/${tab}` },
      text,
    );

  const key = `reading/${dataset.id}`;
  /** @param {Fields} values */
  const submit = async (values) => {
    await replaceReading(dataset, readingOptions(values), "rows");
    saveDraft(key, null);
  };
  return [
    card(
      "The first rows, as they were read",
      rowsTable(dataset.columns, rows),
      missingCodes.length > 0 &&
        h(
          "div.row.tight",
          hint(`${listed(missingCodes)} may stand for a missing answer.`),
          action(markAsMissing(missingCodes), () =>
            replaceReading(dataset, withMissing(dataset, missingCodes), "rows"),
          ),
        ),
      h(
        "div.row.tight",
        next("network", "Go on to a network", !isForTagging),
        next("classifier", "Go on to a classifier", isForTagging),
      ),
    ),
    card(
      "Does something look wrong?",
      form(
        { key, initial: readingValues(dataset.options), submit },
        readingFields(),
        h("div", primary("Read the file again")),
      ).element,
    ),
  ];
}
