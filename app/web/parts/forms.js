// Controls, and the rule for errors: each appears beside what caused it.

import { request } from "../api.js";
import { h } from "../dom.js";

export const errorLine = () => h("p.error", { role: "alert" });
export const field = (label, control) => h("label.field", h("bdi", label), control);
export const primary = (label) => h("button.primary", label);
export const numberInput = (name, value, properties) =>
  h("input", { type: "number", name, value, ...properties });
export const seedField = () =>
  field("Seed", numberInput("seed", "", { min: 0, placeholder: "random" }));

/** `options` are [value, text] pairs. */
export const select = (options, properties = {}) =>
  h(
    "select",
    properties,
    options.map(([value, text]) => h("option", { value }, text)),
  );

/** Run `work` once at a time. The button stays focusable, so a keyboard user keeps their place. */
async function attempt(button, error, work, blame = () => {}) {
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  error.textContent = "";
  try {
    await work();
  } catch (problem) {
    if (problem.name === "AbortError") return;
    blame(problem);
    error.textContent = problem.message;
    error.scrollIntoView({ block: "nearest" });
  } finally {
    button.ariaDisabled = null;
  }
}

/** `submit` gets the named controls that have a value, with numbers as numbers. */
export function form(submit, ...children) {
  const error = errorLine();
  const element = h("form.stack", children, error);
  element.onsubmit = (event) => {
    event.preventDefault();
    const controls = [...element.elements].filter((control) => control.name);
    const given = controls.filter((control) => control.value !== "");
    const values = given.map((c) => [c.name, c.type === "number" ? c.valueAsNumber : c.value]);
    const blame = ({ pointers = [] }) => {
      for (const control of controls)
        control.ariaInvalid = pointers.includes(`/${control.name}`) ? "true" : null;
    };
    blame({});
    attempt(event.submitter, error, () => submit(Object.fromEntries(values)), blame);
  };
  return element;
}

export function action(label, work, kind = "button") {
  const error = errorLine();
  const button = h(kind, { type: "button", onclick: () => attempt(button, error, work) }, label);
  return h("div", button, error);
}

/** A plain link could not carry the key. Resolves to the headers of the answer. */
export async function save(path, filename, options) {
  const response = await request(path, options);
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return response.headers;
}

export const download = (label, path, filename, options) =>
  action(label, () => save(path, filename, options));
