import { go, viewOf } from "../address.js";
import * as api from "../api.js";
import { h } from "../dom.js";
import { action, errorLine, field } from "../parts/forms.js";
import { card, heading, hint } from "../parts/results.js";

export async function homeView({ signal }) {
  return [
    heading("Learn from yes/no data"),
    h(
      "p.lead",
      "Estimate a network of symptoms, votes or species, with all that you need to publish it. Or train a classifier that gives each row several labels.",
    ),
    dropZone(signal),
    h(
      "div.halves",
      example(
        "A symptom network",
        "1,200 simulated people in two groups, with nine symptoms.",
        "Open the survey",
        "survey.csv",
        "network",
      ),
      example(
        "A song tagger",
        "300 simulated songs, each with a tempo, a review and its tags.",
        "Open the songs",
        "songs.csv",
        "classifier",
      ),
    ),
  ];
}

function example(title, text, label, name, tab) {
  const open = async () => {
    const file = new File([await (await api.request(`/web/examples/${name}`)).blob()], name);
    go(`#/datasets/${(await api.upload(file)).id}/${tab}`);
  };
  return card(title, hint(text), action(label, open));
}

function dropZone(signal) {
  const [error, status] = [errorLine(), h("p.status.hint", { role: "status" })];
  const options = {
    sheet: h("input", { size: 10 }),
    delimiter: h("input", { size: 10 }),
    encoding: h("input", { size: 10 }),
    missing_values: h("input", { size: 10, placeholder: "such as -99" }),
  };
  const send = async (files) => {
    const labels = files.length === 2 ? files.find(({ name }) => /\.xml$/i.test(name)) : undefined;
    const [file, ...others] = files.filter((own) => own !== labels);
    error.textContent = others.length
      ? "Send one table at a time. Only an ARFF file may bring its XML label list."
      : "";
    if (!file || others.length) return;
    status.textContent = `Reading ${file.name}…`;
    try {
      const given = Object.fromEntries(
        Object.entries(options).map(([name, input]) => [name, input.value]),
      );
      const address = file.name.endsWith(".spinet")
        ? await importModel(file)
        : `#/datasets/${(await api.upload(file, { ...given, labels_file: labels })).id}`;
      if (!signal.aborted) go(address);
    } catch (problem) {
      error.textContent = problem.message;
    }
    status.textContent = picker.value = "";
  };
  const picker = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    onchange: () => send([...picker.files]),
  });
  const zone = h(
    "section.card.drop",
    h("h2", "Drop a file here"),
    hint("CSV, Excel, SPSS, Stata, R, Parquet, JSON or ARFF, or a model from another Spinet."),
    h("button.primary", { onclick: () => picker.click() }, "Choose a file"),
    picker,
    status,
    error,
    h(
      "details",
      h("summary.hint", "Reading options"),
      h(
        "div.row",
        field("Sheet", options.sheet),
        field("Delimiter", options.delimiter),
        field("Encoding", options.encoding),
        field("Value that means missing", options.missing_values),
      ),
    ),
  );
  // On the whole window, since a near miss would make the browser leave for the file.
  for (const type of ["dragover", "dragleave", "drop"]) {
    const handle = (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") send([...event.dataTransfer.files]);
    };
    addEventListener(type, handle, { signal });
  }
  return zone;
}

async function importModel(body) {
  return viewOf(
    (await api.request("/v1/import", { method: "POST", body })).headers.get("Location"),
  );
}
