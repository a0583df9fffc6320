// @ts-check
// From an address to a view.

import { here } from "./address.js";
import { fill, h } from "./dom.js";
import { problemBox } from "./parts/forms.js";
import { heading, link } from "./parts/layout.js";
import { offerThemes } from "./theme.js";
import { classifierView } from "./views/classifier/index.js";
import { comparisonView } from "./views/comparison.js";
import { datasetView } from "./views/dataset/index.js";
import { evaluationView } from "./views/evaluation.js";
import { homeView } from "./views/home.js";
import { jobsView, jobView } from "./views/jobs.js";
import { datasetsView, modelsView } from "./views/lists.js";
import { inTab, networkView } from "./views/network/index.js";
import { recoveryView } from "./views/recovery.js";

/** @typedef {Record<string, (visit: Visit) => Promise<Child>>} Views */

/** @type {Views} */
const LISTS = { "": homeView, datasets: datasetsView, models: modelsView, jobs: jobsView };
/** @type {Views} */
const OBJECTS = {
  datasets: datasetView,
  jobs: jobView,
  networks: networkView,
  classifiers: classifierView,
  evaluations: evaluationView,
  comparisons: inTab("compare", comparisonView),
  bootstraps: inTab("accuracy"),
  evidence: inTab("evidence"),
  stabilities: inTab("stability"),
  interventions: inTab("treatments"),
  "sample-size-studies": inTab("sample-size"),
  "recovery-studies": recoveryView,
};

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let leaving = new AbortController();

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const address = here();
  const views = address.id ? OBJECTS : LISTS;
  main.ariaBusy = "true";
  const content = Object.hasOwn(views, address.collection)
    ? await views[address.collection]({ ...address, signal }).catch(deadEnd)
    : deadEnd(new Error("There is no such page."));
  if (signal.aborted) return;
  fill(main, content).ariaBusy = "false";

  const title = main.querySelector("h1");
  document.title = title ? `${title.textContent} · Spinet` : "Spinet";
  title?.focus({ preventScroll: Boolean(address.tab) });
  const list = Object.hasOwn(LISTS, address.collection) ? address.collection : "models";
  for (const own of document.querySelectorAll(".bar nav a"))
    own.ariaCurrent = own.getAttribute("href") === `#/${list}` ? "page" : null;
}

/** @param {Error} error */
const deadEnd = (error) => [
  heading("This cannot be shown"),
  problemBox(error),
  h("p", link("#/", "Back to the start")),
];

offerThemes(/** @type {HTMLButtonElement} */ (document.getElementById("theme")));
addEventListener("hashchange", show);
show();
