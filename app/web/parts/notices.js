// @ts-check
// What was dropped, recoded or assumed.

import { count, h } from "../dom.js";

/** @typedef {{code: string, message: string, severity: "info" | "warning"}} Notice */

/** @param {Notice} notice */
const isWarning = ({ severity }) => severity === "warning";

/** @param {Notice} notice */
const item = (notice) => h("li", isWarning(notice) && h("strong", "Warning: "), notice.message);

/**
 * A warning can change a conclusion, so it is never folded away.
 * @param {{notices: Notice[]}} result
 */
export const notices = ({ notices }, open = true) =>
  notices.length > 0 &&
  h(
    "details.notices",
    { open: open || notices.some(isWarning) },
    h("summary", count(notices.length, "notice")),
    h("ul", notices.map(item)),
  );
