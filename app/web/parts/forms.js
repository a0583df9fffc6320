// @ts-check
// Forms and buttons. Each has one place for its outcome, so a failure replaces a success.

import { Problem, request } from "../api.js";
import { fill, h } from "../dom.js";
import { readDraft, saveDraft } from "../drafts.js";
import { wordProblem } from "../wording/problems.js";

/** @typedef {(outcome: HTMLElement) => Promise<Child | void> | Child | void} Work */

/** @returns {HTMLElement} */
export const outcomePlace = () => h("div.stack.outcome", { ariaLive: "polite" });

/**
 * @param {Error} error
 * @param {Cures} cures
 */
export function problemBox(error, cures = {}) {
  const isProblem = error instanceof Problem;
  const cure = isProblem && cures[error.code]?.(error.values);
  return h(
    "div.problem",
    h("p", { role: "alert" }, isProblem ? wordProblem(error) : error.message),
    cure && h("div.row.tight", [cure]),
  );
}

/**
 * Show what `work` returns, or why it failed. A second press meanwhile does nothing.
 * @param {HTMLElement} outcome
 * @param {Work} work
 * @param {Cures} [cures]
 */
export async function attempt(outcome, work, cures) {
  if (outcome.ariaBusy === "true") return;
  fill(outcome).ariaBusy = "true";
  try {
    fill(outcome, (await work(outcome)) ?? null);
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    if (error.name === "AbortError") return;
    fill(outcome, problemBox(error, cures)).scrollIntoView({ block: "nearest" });
  } finally {
    outcome.ariaBusy = "false";
  }
}

/**
 * A button with its outcome below it.
 * @type {(label: string, work: Work, properties?: Fields) => HTMLElement}
 */
export function action(label, work, properties) {
  const outcome = outcomePlace();
  const onclick = () => attempt(outcome, work);
  return h("div.action", h("button", { type: "button", onclick, ...properties }, label), outcome);
}

/**
 * @typedef {object} FormOptions
 * @property {string} [key] of its draft
 * @property {Fields} [initial] values by name, until the user changes one
 * @property {Cures} [cures]
 * @property {(values: Fields) => void} [onChange] also called at the start
 */

/**
 * `submit` gets the named controls that are shown and filled in.
 * @param {FormOptions & {submit: (values: Fields, outcome: HTMLElement) => ReturnType<Work>}} options
 * @param {...Child} children
 */
export function form({ key, initial = {}, cures, onChange, submit }, ...children) {
  const outcome = outcomePlace();
  /** @type {HTMLFormElement} */
  const element = h("form.stack", children, outcome);
  /** @returns {HTMLInputElement[]} */
  const controls = () => [...element.querySelectorAll("[name]")].map(Object);
  const shown = () => controls().filter((control) => !control.closest("[hidden]"));

  const start = (key && readDraft(key)) ?? initial;
  for (const control of controls()) restore(control, start[control.name]);
  onChange?.(valuesOf(controls()));
  element.addEventListener("input", () => {
    onChange?.(valuesOf(controls()));
    if (key) saveDraft(key, valuesOf(controls(), true));
  });
  element.addEventListener("invalid", ({ target }) => unfold(Object(target)), true);

  async function work() {
    for (const control of controls()) control.ariaInvalid = null;
    try {
      return await submit(valuesOf(shown()), outcome);
    } catch (error) {
      if (error instanceof Problem) mark(controls(), error);
      throw error;
    }
  }
  element.onsubmit = (event) => {
    event.preventDefault();
    attempt(outcome, work, cures);
  };
  return { element, outcome };
}

/**
 * Point out the controls that a problem is about, and let it call them by their labels.
 * @type {(controls: HTMLInputElement[], problem: Problem) => void}
 */
function mark(controls, { pointers, values }) {
  const atFault = controls.filter(({ name }) => pointers.includes(`/${name}`));
  for (const control of atFault) {
    control.ariaInvalid = "true";
    unfold(control);
  }
  const labels = atFault.map((own) => own.labels?.[0]?.querySelector("bdi")?.textContent);
  if (labels.some(Boolean)) values.settings = labels.filter(Boolean);
}

/** @type {(control: HTMLElement) => void} */
const unfold = (control) => control.closest("details")?.setAttribute("open", "");

/**
 * @param {HTMLInputElement} control
 * @param {unknown} value
 */
function restore(control, value) {
  if (value === undefined || value === null) return;
  if (control.type === "checkbox") control.checked = Boolean(value);
  else if (control.type === "radio") control.checked = control.value === `${value}`;
  else control.value = `${value}`;
}

/**
 * @param {HTMLInputElement[]} controls
 * @returns {Fields}
 */
function valuesOf(controls, withBlanks = false) {
  const given = controls.filter(({ type, checked, value }) =>
    type === "radio" ? checked : withBlanks || value !== "",
  );
  /** @param {HTMLInputElement} control */
  const valueOf = ({ type, checked, value }) =>
    type === "checkbox" ? checked : type === "number" && value ? Number(value) : value;
  return Object.fromEntries(given.map((control) => [control.name, valueOf(control)]));
}

/**
 * A plain link could not carry the key. Resolves to the headers of the answer.
 * @param {string} path
 * @param {string} filename
 * @param {RequestInit} [options]
 */
export async function save(path, filename, options) {
  const response = await request(path, options);
  saveBlob(await response.blob(), filename);
  return response.headers;
}

/** @type {(blob: Blob, filename: string) => void} */
export function saveBlob(blob, filename) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {(label: string, path: string, filename: string, options?: RequestInit) => HTMLElement} */
export const download = (label, path, filename, options) =>
  action(label, async () => void (await save(path, filename, options)));
