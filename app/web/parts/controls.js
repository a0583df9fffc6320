// @ts-check
// Inputs and their labels.

import { h } from "../dom.js";

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export const field = (label, control) => h("label.field", h("bdi", label), control);

/** @type {(label: string) => HTMLButtonElement} */
export const primary = (label) => h("button.primary", label);

/** @type {(label: string, onclick: () => void, properties?: Fields) => HTMLButtonElement} */
export const button = (label, onclick, properties) =>
  h("button", { type: "button", onclick, ...properties }, label);

/** @type {(label: string, name: string, properties?: Fields) => HTMLElement} */
export const numberField = (label, name, properties) =>
  field(label, h("input", { type: "number", name, ...properties }));

export const seedField = (placeholder = "random") =>
  numberField("Seed", "seed", { min: 0, placeholder });

/**
 * @param {[Value, string][]} options each a value and its text
 * @param {Fields} properties
 * @returns {HTMLSelectElement}
 */
export const select = (options, properties = {}) =>
  h(
    "select",
    properties,
    options.map(([value, text]) => h("option", { value }, text)),
  );

/** @type {(label: string, name: string, options: Record<string, string>) => HTMLElement} */
export const selectField = (label, name, options) =>
  field(label, select(Object.entries(options), { name }));

/** @type {(label: string, properties: Fields) => HTMLElement} */
export const checkbox = (label, properties) =>
  h("label.choice", h("input", { type: "checkbox", ...properties }), h("bdi", label));

/** @type {(label: string, meaning: string, properties: Fields) => HTMLElement} */
export const radio = (label, meaning, properties) =>
  h(
    "label.option",
    h("input", { type: "radio", ...properties }),
    h("span", label, h("span.hint", meaning)),
  );

/**
 * A select of any values, which gives back the value itself and not its text.
 * @template T
 * @param {string} ariaLabel
 * @param {[T, string][]} options
 * @param {T} chosen
 * @param {(value: T) => void} onChoose
 */
export function picker(ariaLabel, options, chosen, onChoose) {
  const element = select(options.map(([, text], at) => [at, text]));
  element.ariaLabel = ariaLabel;
  element.selectedIndex = options.findIndex(([value]) => value === chosen);
  element.onchange = () => onChoose(options[element.selectedIndex][0]);
  return element;
}
