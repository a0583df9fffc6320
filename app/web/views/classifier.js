import { goToJob } from "../address.js";
import * as api from "../api.js";
import { count, decimal, fill, h, words } from "../dom.js";
import { action, download, field, form, primary, save } from "../parts/forms.js";
import { bars, card, heading, hint, link, notices, table, tag } from "../parts/results.js";
import { METHODS } from "./classifier_form.js";

const MOST_FIELDS = 24;
const MOST_BARS = 15;

export async function classifierView({ id }) {
  const path = `/v1/classifiers/${id}`;
  const classifier = await api.get(path);
  const { method, labels, features, n_rows, settings } = classifier;
  const isImported = classifier.notices.some(({ code }) => code === "imported");
  const dataset = isImported ? null : await api.getIfAny(`/v1/datasets/${classifier.dataset_id}`);
  const facts = `${count(labels.length, "label")} and ${count(features.length, "feature")}, from ${count(n_rows, "row")}. `;
  const shown = ([name, value]) => [
    words(name),
    typeof value === "number" && !Number.isInteger(value) ? value.toPrecision(3) : `${value}`,
  ];
  return [
    heading(
      `${METHODS[method]} classifier${dataset?.name ? ` of ${dataset.name}` : ""}`,
      facts,
      dataset && link(`#/datasets/${dataset.id}/classifier`, "Open the dataset"),
    ),
    notices(classifier, false),
    tryRow(classifier, dataset, path),
    h(
      "div.halves",
      h("div.stack", predictFile(path), labelNetwork(classifier, dataset)),
      card(
        "Settings",
        table(
          Object.entries(settings)
            .filter(([, value]) => value !== null)
            .map(shown),
          { Setting: ([name]) => name, "#Value": ([, value]) => value },
        ),
        download("Export the model", `${path}/export`, "classifier.spinet"),
      ),
    ),
  ];
}

function tryRow({ features }, dataset, path) {
  const columns = new Map(dataset?.columns.map((column) => [column.name, column]));
  const inputs = features.map((name) => {
    const { kind, levels } = columns.get(name) ?? {};
    if (kind === "text") return h("textarea", { rows: 2, cols: 50 });
    if (kind === "numeric") return h("input", { type: "number", step: "any" });
    return levels
      ? h(
          "select",
          ["", ...levels].map((level) => h("option", String(level))),
        )
      : h("input");
  });
  const fields = features.map((name, at) => field(name, inputs[at]));
  const answer = h("div.stack.status", { ariaLive: "polite" });
  const submit = async () => {
    const row = inputs.map((input) =>
      input.value === "" ? null : input.type === "number" ? input.valueAsNumber : input.value,
    );
    fill(answer, prediction(await api.post(`${path}/predict`, { rows: [row] })));
  };
  const rest = fields.slice(MOST_FIELDS);
  return card(
    "Try a row",
    form(
      submit,
      h("div.row", fields.slice(0, MOST_FIELDS), primary("Predict")),
      rest.length > 0 &&
        h(
          "details",
          h("summary", `${rest.length} more features. A blank counts as missing.`),
          h("div.row", rest),
        ),
    ),
    answer,
  );
}

function prediction(answer) {
  const {
    labels,
    scores: [scores],
    predictions: [chosen],
  } = answer;
  const chances = answer.probabilities?.[0];
  const [low, high] = [Math.min(...scores), Math.max(...scores)];
  const order = [...labels.keys()].sort((a, b) => scores[b] - scores[a]).slice(0, MOST_BARS);
  return [
    h(
      "p.row.tight",
      chosen.length
        ? ["Predicted:", chosen.map((label) => tag("chosen", label))]
        : "No label passes the threshold.",
    ),
    bars(
      order.map((at) => ({
        label: labels[at],
        share: chances?.[at] ?? (scores[at] - low) / (high - low || 1),
        text: chances ? `${Math.round(100 * chances[at])}%` : `score ${decimal(scores[at])}`,
        chosen: chosen.includes(labels[at]),
      })),
    ),
    notices(answer),
  ];
}

function predictFile(path) {
  const picker = h("input", { type: "file", required: true, ariaLabel: "File to predict" });
  const status = h("div.stack.status", { role: "status" });
  const submit = async () => {
    const dataset = await api.upload(picker.files[0]);
    try {
      const headers = await save(
        `${path}/predict`,
        "predictions.csv",
        api.withJson({ dataset_id: dataset.id }, { Accept: "text/csv" }),
      );
      const codes = headers.get("Spinet-Notices");
      fill(
        status,
        hint(
          `predictions.csv has a line for each of the ${count(dataset.n_rows, "row")}.`,
          codes && ` Notices: ${codes.replaceAll("-", " ")}.`,
        ),
        notices(dataset),
      );
    } finally {
      await api.remove(`/v1/datasets/${dataset.id}`);
    }
  };
  return card(
    "Predict a whole file",
    hint("Its columns are matched by name. The file is not kept."),
    form(submit, h("div.row.tight", picker, primary("Predict the file"))),
    status,
  );
}

function labelNetwork({ label_columns, tag_separator }, dataset) {
  const estimate = async () =>
    goToJob(
      await api.startJob("/v1/networks", {
        dataset_id: dataset.id,
        labels: label_columns,
        tag_separator,
      }),
    );
  return card(
    "The labels' own network",
    hint(
      dataset
        ? "Which labels go together, and which exclude each other."
        : "This needs the training set, which is not on this server.",
    ),
    dataset && action("Show the network", estimate),
  );
}
