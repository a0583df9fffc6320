// @ts-check
// What the user has typed. It outlasts Back and a reload, and ends with the browser's tab.

const PREFIX = "spinet-draft:";

/**
 * @param {string} key
 * @returns {any} null if there is none
 */
export const readDraft = (key) => JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "null");

/**
 * @param {string} key
 * @param {unknown} value
 */
export const saveDraft = (key, value) =>
  sessionStorage.setItem(PREFIX + key, JSON.stringify(value));

/** @param {string} key of a draft, which goes with those below it */
export function forgetDrafts(key) {
  for (const own of Object.keys(sessionStorage))
    if (`${own}/`.startsWith(`${PREFIX}${key}/`)) sessionStorage.removeItem(own);
}

/**
 * For an object that takes another's place.
 * @param {string} fromId
 * @param {string} toId
 */
export function copyDrafts(fromId, toId) {
  for (const [key, value] of Object.entries(sessionStorage)) {
    if (key.startsWith(PREFIX + fromId)) sessionStorage.setItem(key.replace(fromId, toId), value);
  }
}
