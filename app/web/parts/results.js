// @ts-check
// The pieces that results are shown with.

import { request } from "../api.js";
import { fill, h } from "../dom.js";
import { decimal } from "../format.js";
import { MEASURES, titleOf } from "../wording/measures.js";
import { attempt, download, outcomePlace } from "./forms.js";
import { hint } from "./layout.js";

export const IMAGE_FORMATS = ["svg", "png", "pdf"];

/** @type {(...text: Child[]) => HTMLElement} */
export const conclusion = (...text) => h("p.conclusion", text);

/** @param {...string} measures */
export const meanings = (...measures) =>
  h(
    "dl.meanings",
    measures.map((own) => h("div", h("dt", MEASURES[own][0]), h("dd", MEASURES[own][1]))),
  );

/**
 * Columns of a table, one for each measure.
 * @param {string[]} measures
 * @returns {Record<string, (item: Fields) => string>}
 */
export const measureColumns = (measures) =>
  Object.fromEntries(
    measures.map((own) => [
      `#${titleOf(own)}`,
      (/** @type {Fields} */ item) => decimal(item[own], own === "closeness" ? 4 : 2),
    ]),
  );

/** @param {Record<string, string>} values by their captions */
export const headlines = (values) =>
  h(
    "div.figures",
    Object.entries(values).map(([caption, value]) =>
      h("p", h("strong", value), h("span.hint", caption)),
    ),
  );

/** @type {(share: number, isChosen?: boolean) => HTMLElement} */
export function track(share, isChosen = false) {
  const bar = h("span");
  bar.style.width = `${100 * Math.min(Math.max(share, 0), 1)}%`;
  return h(isChosen ? "span.track.chosen" : "span.track", bar);
}

/** @param {{label: string, share: number, text: string, isChosen: boolean}[]} items */
export const bars = (items) =>
  h(
    "div.bars",
    items.map(({ label, share, text, isChosen }) => [
      h("bdi", label),
      track(share, isChosen),
      h("span", text),
    ]),
  );

/** @type {(path: string, name: string) => HTMLElement} */
export const tableDownload = (path, name) =>
  download("Download the table", path, `${name}.csv`, { headers: { Accept: "text/csv" } });

/**
 * The server's figure of the object at `path`, as it would be printed.
 * @param {string} path
 * @param {string} name of its files
 * @param {string} description
 */
export function figure(path, name, description, query = "") {
  const place = outcomePlace();
  attempt(place, async () => {
    fill(place, h("div.paper", "Drawing…"));
    const response = await request(`${path}/plot.svg${query}`);
    const image = h("img", { src: URL.createObjectURL(await response.blob()), alt: description });
    await image.decode();
    image.width = 1.25 * image.naturalWidth;
    URL.revokeObjectURL(image.src);
    return h("div.paper", image);
  });
  const saves = IMAGE_FORMATS.map((form) =>
    download(form.toUpperCase(), `${path}/plot.${form}${query}`, `${name}.${form}`),
  );
  return h(
    "figure.stack",
    place,
    h("figcaption.row.apart", hint(description), h("div.row.tight", saves)),
  );
}
