// @ts-check
// What was dropped, recoded or assumed.

import { h } from "../dom.js";
import { count } from "../format.js";
import { wordNotice } from "../wording/notices.js";

/**
 * A warning can change a conclusion, so it stands open, with its cure. The rest is folded.
 * @param {{notices: Notice[]}} result
 * @param {Cures} cures
 * @returns {Child}
 */
export function notices({ notices }, cures = {}) {
  const warnings = notices.filter(({ severity }) => severity === "warning");
  const notes = notices.filter(({ severity }) => severity !== "warning").map(wordNotice);
  return [
    warnings.length > 0 &&
      h(
        "ul.warnings",
        { ariaLabel: "Warnings" },
        warnings.map((own) => warning(own, cures)),
      ),
    notes.length > 0 &&
      h(
        "details.notes",
        h("summary", `${count(notes.length, "note")} on what was done`),
        h(
          "ul",
          notes.map(({ title, text }) => h("li", h("strong", `${title}. `), text)),
        ),
      ),
  ];
}

/**
 * @param {Notice} notice
 * @param {Cures} cures
 */
function warning(notice, cures) {
  const { title, text } = wordNotice(notice);
  const cure = cures[notice.code]?.(notice.values ?? {});
  return h(
    "li",
    h("p", h("strong", `Warning: ${title}. `), text),
    cure && h("div.row.tight", [cure]),
  );
}
