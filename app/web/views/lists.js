import { viewOf } from "../address.js";
import * as api from "../api.js";
import { count, fill, h, moment, words } from "../dom.js";
import { action } from "../parts/forms.js";
import { card, heading, hint, link, table, tag } from "../parts/results.js";
import { METHODS } from "./classifier_form.js";
import { describeNetwork } from "./network.js";

const PAGE = 50;

/** One page of a collection, with the way to the next and to delete. */
async function list(collection, title, columns, whenEmpty, signal) {
  const body = h("div.stack.list");
  const cursors = [null];
  let shown, timer;
  const turn = (label, change) => action(label, () => (change(), refresh()));
  const ending = (item) =>
    item.state && !item.finished_at
      ? action("Cancel", () => api.post(`/v1/jobs/${item.id}/cancel`).then(refresh), "button.quiet")
      : action(
          "Delete",
          () =>
            confirm("Delete this for good?") &&
            api.remove(`/v1/${collection}/${item.id}`).then(refresh),
          "button.quiet",
        );

  async function refresh() {
    const cursor = cursors.at(-1);
    const page = await api.get(
      `/v1/${collection}?limit=${PAGE}${cursor ? `&cursor=${cursor}` : ""}`,
      { signal },
    );
    clearTimeout(timer);
    if (page.items.some((item) => item.state && !item.finished_at))
      timer = setTimeout(() => refresh().catch(() => {}), 1500);
    // A new table would take the keyboard's focus away, so draw only for a change.
    if (shown === (shown = JSON.stringify(page.items.map(({ id, state }) => [id, state])))) return;
    const rows = table(page.items, {
      ...columns,
      Made: (item) => moment(item.created_at),
      "#Actions": ending,
    });
    const turns = [
      cursor && turn("Newer", () => cursors.pop()),
      page.next_cursor && turn("Older", () => cursors.push(page.next_cursor)),
    ];
    fill(
      body,
      page.items.length ? rows : hint(whenEmpty),
      turns.some(Boolean) && h("div.row", turns),
    );
  }
  await refresh();
  return card(title, body);
}

const start = (what) => [`There are no ${what} yet. `, link("#/", "Start from a file"), "."];

export async function datasetsView({ signal }) {
  const columns = {
    Name: (dataset) => link(`#/datasets/${dataset.id}`, dataset.name ?? dataset.id),
    "#Rows": (dataset) => dataset.n_rows.toLocaleString("en"),
    "#Columns": (dataset) => dataset.n_columns.toLocaleString("en"),
  };
  return [
    h("div.row.apart", heading("Datasets"), link("#/", "Add a dataset")),
    await list("datasets", null, columns, start("datasets"), signal),
  ];
}

export async function jobsView({ signal }) {
  const columns = {
    Job: (job) => link(viewOf(job.result?.url ?? `/v1/jobs/${job.id}`), words(job.kind)),
    State: (job) => tag(job.state),
    "#Seconds": (job) =>
      job.finished_at &&
      job.started_at &&
      ((new Date(job.finished_at) - new Date(job.started_at)) / 1000).toFixed(1),
  };
  return [heading("Jobs"), await list("jobs", null, columns, start("jobs"), signal)];
}

export async function modelsView({ signal }) {
  const names = new Map(
    (await api.get("/v1/datasets?limit=1000")).items.map(({ id, name }) => [id, name]),
  );
  const nameOf = (id) => names.get(id) ?? "Without its dataset";
  const networks = {
    Dataset: ({ id, graph }) => link(`#/networks/${id}`, nameOf(graph.dataset_id)),
    Network: ({ graph }) => describeNetwork(graph),
  };
  const classifiers = {
    Dataset: ({ id, dataset_id }) => link(`#/classifiers/${id}`, nameOf(dataset_id)),
    Classifier: ({ method, labels, n_rows }) =>
      `${METHODS[method]}, ${count(labels.length, "label")}, ${count(n_rows, "row")}`,
  };
  const evaluations = {
    Dataset: ({ id, dataset_id }) => link(`#/evaluations/${id}`, nameOf(dataset_id)),
    Evaluation: ({ folds, n_rows }) =>
      `${folds ? count(folds, "fold") : "A stored classifier"}, ${count(n_rows, "row")}`,
  };
  const cards = await Promise.all([
    list("networks", "Networks", networks, start("networks"), signal),
    list("classifiers", "Classifiers", classifiers, start("classifiers"), signal),
    list("evaluations", "Comparisons of classifiers", evaluations, start("comparisons"), signal),
  ]);
  return [heading("Models"), cards];
}
