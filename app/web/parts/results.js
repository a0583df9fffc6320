// The pieces that results are shown with.

import { request } from "../api.js";
import { fill, h } from "../dom.js";
import { download } from "./forms.js";

const MOST_ROWS = 300;

export const heading = (title, ...facts) =>
  h("header", h("h1", { tabIndex: -1 }, title), facts.length > 0 && h("p.hint", facts));
export const card = (title, ...children) => h("section.card", title && h("h2", title), children);
export const hint = (...text) => h("p.hint", text);
export const tag = (kind, text = kind) => h(`span.tag.${kind}`, text);
export const link = (href, ...text) => h("a", { href }, text);

export const tabs = (base, current, titles) =>
  h(
    "nav.tabs",
    { ariaLabel: "Sections" },
    Object.entries(titles).map(([tab, title]) =>
      h("a", { href: `${base}/${tab}`, ariaCurrent: tab === current ? "page" : null }, title),
    ),
  );

export { notices } from "./notices.js";

/** `columns` maps each heading to a function of an item. A heading that starts with # is for numbers. */
export function table(items, columns) {
  const entries = Object.entries(columns).map(([title, cell]) => [
    title.replace("#", ""),
    title[0] === "#" ? ".number" : "",
    cell,
  ]);
  const head = h(
    "tr",
    entries.map(([title, style]) => h(`th${style}`, { scope: "col" }, title)),
  );
  const row = (item) =>
    h(
      "tr",
      entries.map(([, style, cell]) => h(`td${style}`, [cell(item)])),
    );
  return [
    h("div.scrolls", h("table", h("thead", head), h("tbody", items.slice(0, MOST_ROWS).map(row)))),
    items.length > MOST_ROWS &&
      hint(`These are the first ${MOST_ROWS} of ${items.length.toLocaleString("en")}.`),
  ];
}

/** Headline numbers, from an object of captions and values. */
export const headlines = (values) =>
  h(
    "div.figures",
    Object.entries(values).map(([caption, value]) =>
      h("p", h("strong", value), h("span.hint", caption)),
    ),
  );

export function track(share, chosen = true) {
  const bar = h("span");
  bar.style.width = `${100 * Math.min(Math.max(share, 0), 1)}%`;
  return h(chosen ? "span.track.chosen" : "span.track", bar);
}

/** From `{label, share, text, chosen}` items. */
export const bars = (items) =>
  h(
    "div.bars",
    items.map(({ label, share, text, chosen }) => [
      h("bdi", label),
      track(share, chosen),
      h("span", [text]),
    ]),
  );

/** The server's figure of the object at `path`, as it would be printed. */
export function figure(path, name, description, query = "") {
  const paper = h("div.paper", "Drawing…");
  request(`${path}/plot.svg${query}`)
    .then(async (response) => {
      const image = h("img", { src: URL.createObjectURL(await response.blob()), alt: description });
      await image.decode();
      image.width = 1.25 * image.naturalWidth;
      URL.revokeObjectURL(image.src);
      fill(paper, image);
    })
    .catch((error) => paper.replaceWith(h("p.error", { role: "alert" }, error.message)));
  const saves = ["svg", "png", "pdf"].map((form) =>
    download(form.toUpperCase(), `${path}/plot.${form}${query}`, `${name}.${form}`),
  );
  return h(
    "figure.stack",
    paper,
    h("figcaption.row.apart", hint(description), h("div.row.tight", saves)),
  );
}
