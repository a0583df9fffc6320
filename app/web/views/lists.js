// @ts-check
// The datasets and the models that the server holds.

import * as api from "../api.js";
import { fill, h } from "../dom.js";
import { count, moment } from "../format.js";
import { button } from "../parts/controls.js";
import { renameAndDelete } from "../parts/keeping.js";
import { card, heading, hint, link } from "../parts/layout.js";
import * as things from "../wording/things.js";

const PAGE = 50;

export async function datasetsView() {
  const entries = (await api.listAll("datasets")).map((own) => ({
    ...own,
    name: things.datasetName(own),
    facts: `${count(own.n_rows, "row")} and ${count(own.n_columns, "column")}`,
  }));
  return [
    heading("Datasets", null, link("#/", "Add a dataset")),
    card(null, list("datasets", entries, "datasets")),
  ];
}

export async function modelsView() {
  const { networks, classifiers, evaluations } = await namedThings();
  return [
    heading("Models"),
    card("Networks", list("networks", networks, "networks")),
    card("Classifiers", list("classifiers", classifiers, "classifiers")),
    card("Scores of classifiers", list("evaluations", evaluations, "scores")),
  ];
}

/** @typedef {Stored & {name: string, facts?: string}} Entry */

/** @returns {Promise<Record<string, Entry[]>>} by collection */
export async function namedThings() {
  const [datasets, networks, classifiers, evaluations] = await Promise.all(
    ["datasets", "networks", "classifiers", "evaluations"].map((own) => api.listAll(own)),
  );
  const names = new Map(datasets.map((own) => [own.id, things.datasetName(own)]));
  /** @param {string} id */
  const inWords = (id) => {
    const own = classifiers.find((classifier) => classifier.id === id);
    if (!own) return "a classifier that was deleted";
    return `${things.classifierName(own, names.get(own.dataset_id))} (${moment(own.created_at)})`;
  };
  return {
    datasets: datasets.map((own) => ({ ...own, name: things.datasetName(own) })),
    networks: networks.map((own) => ({
      ...own,
      name: things.networkName(own, names.get(own.graph.dataset_id)),
      facts: things.describeNetwork(own),
    })),
    classifiers: classifiers.map((own) => ({
      ...own,
      name: things.classifierName(own, names.get(own.dataset_id)),
      facts: things.describeClassifier(own),
    })),
    evaluations: evaluations.map((own) => ({
      ...own,
      name: things.evaluationName(own, names.get(own.dataset_id)),
      facts: things.describeEvaluation(own, things.scoredBy(own).map(inWords)),
    })),
  };
}

/**
 * @param {string} collection
 * @param {Entry[]} entries
 * @param {string} plural
 */
function list(collection, entries, plural) {
  if (!entries.length)
    return hint(`There are no ${plural} yet. `, link("#/", "Start from a file"), ".");
  /** @param {Entry} entry */
  const item = ({ id, name, facts, created_at }) =>
    h(
      "li.row.apart",
      h("div", link(`#/${collection}/${id}`, name), hint(`${facts}. ${moment(created_at)}`)),
      h("div.row.tight", renameAndDelete({ collection, id, name })),
    );
  const [items, more] = [h("ul.entries"), h("div")];
  const showMore = () => {
    items.append(...entries.slice(items.children.length, items.children.length + PAGE).map(item));
    fill(more, items.children.length < entries.length && button("Show older ones", showMore));
    more.hidden = !more.children.length;
  };
  showMore();
  return [items, more];
}
