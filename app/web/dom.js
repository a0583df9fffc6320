// Elements are only ever built from nodes and text, so no name in a user's data can become markup.

/** `h("a.quiet", {href}, "text")`. The properties are optional, and falsy children are skipped. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const properties = rest[0]?.constructor === Object ? rest.shift() : {};
  fill(element, rest);
  for (const [name, value] of Object.entries(properties)) {
    if (value !== undefined) element[name] = value;
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const decimal = (value, digits = 2) =>
  value === null ? "–" : value.toFixed(digits).replace("-", "−");
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const moment = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
export const words = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
export const pair = (edge) => [h("bdi", edge.source), " – ", h("bdi", edge.target)];
