// @ts-check
// Elements are only ever built from nodes and text, so no name in a user's data can become markup.

/**
 * `h("a.quiet", {href}, "text")`. The properties are optional, and falsy children are skipped.
 * @param {string} selector
 * @param {...(Child | Fields)} rest
 * @returns {any} an element of whatever kind the selector names
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const properties = rest[0]?.constructor === Object ? Object(rest.shift()) : {};
  fill(element, /** @type {Child} */ (rest));
  const given = Object.entries(properties).filter(([, value]) => value !== undefined);
  return Object.assign(element, Object.fromEntries(given));
}

/**
 * @param {HTMLElement} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {any[]} */ (children).flat(Infinity).filter(Boolean));
  return element;
}

/**
 * Like `fill`, but a keyboard user keeps their place. Controls are known by their `ariaLabel`.
 * @param {HTMLElement} element
 * @param {...Child} children
 */
export function refill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement?.ariaLabel;
  const { scrollTop = 0, scrollLeft = 0 } = element.querySelector(".scrolls") ?? {};
  fill(element, children);
  element.querySelector(".scrolls")?.scrollTo(scrollLeft, scrollTop);
  /** @type {NodeListOf<HTMLElement>} */
  const controls = element.querySelectorAll("[aria-label]");
  [...controls].find(({ ariaLabel }) => ariaLabel === focused)?.focus({ preventScroll: true });
  return element;
}
