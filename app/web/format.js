// @ts-check
// Numbers, times and names as text.

/** @type {(value: number | null | undefined, digits?: number) => string} */
export const decimal = (value, digits = 2) => value?.toFixed(digits).replace("-", "−") ?? "–";

/** @param {number | null | undefined} share */
export const percent = (share) => (typeof share === "number" ? `${Math.round(100 * share)}%` : "–");

/** @param {number} n */
export const whole = (n) => n.toLocaleString("en");

/** @type {(n: number, noun: string, plural?: string) => string} */
export const count = (n, noun, plural = `${noun}s`) => `${whole(n)} ${n === 1 ? noun : plural}`;

/** @param {number | null} p */
export const pValue = (p) => p?.toPrecision(2) ?? "–";

/** @param {string} time */
export const moment = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** @type {(text: Value, most?: number) => string} */
export const shortened = (text, most = 60) =>
  `${text}`.length > most ? `${`${text}`.slice(0, most - 1)}…` : `${text}`;

/** @param {Value} value */
export const quoted = (value) => `“${shortened(value)}”`;

/** @param {string[]} parts */
export const joined = (parts) => new Intl.ListFormat("en").format(parts);

/**
 * As in “a”, “b”, and 3 more.
 * @param {Value[]} values
 * @param {number} total if these are only the first
 */
export function listed(values, total = values.length) {
  const shown = values.slice(0, 12).map(quoted);
  return joined(total > shown.length ? [...shown, `${whole(total - shown.length)} more`] : shown);
}
