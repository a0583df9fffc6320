import { here } from "./address.js";
import * as api from "./api.js";
import { fill, h } from "./dom.js";
import { classifierView } from "./views/classifier.js";
import { comparisonView } from "./views/comparison.js";
import { datasetView } from "./views/dataset.js";
import { evaluationView } from "./views/evaluation.js";
import { homeView } from "./views/home.js";
import { jobView } from "./views/job.js";
import { datasetsView, jobsView, modelsView } from "./views/lists.js";
import { networkView } from "./views/network.js";
import { recoveryView } from "./views/simulations.js";

/** An analysis is shown in a tab of its network. */
const inTab =
  (tab) =>
  async ({ collection, id }) => {
    const { network_id } = await api.get(`/v1/${collection}/${id}`);
    location.replace(`#/networks/${network_id}/${tab}?${collection}=${id}`);
    return [];
  };

const LISTS = { "": homeView, datasets: datasetsView, models: modelsView, jobs: jobsView };
const OBJECTS = {
  datasets: datasetView,
  jobs: jobView,
  networks: networkView,
  comparisons: comparisonView,
  classifiers: classifierView,
  evaluations: evaluationView,
  bootstraps: inTab("accuracy"),
  stabilities: inTab("stability"),
  interventions: inTab("simulations"),
  "sample-size-studies": inTab("simulations"),
  "recovery-studies": recoveryView,
};

const main = document.querySelector("main");
let leaving = new AbortController();

/** A view gets its address and a `signal` that fires when the user leaves, and returns its nodes. */
async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const address = here();
  const views = address.id ? OBJECTS : LISTS;
  main.ariaBusy = "true";
  let content = deadEnd("There is no such page.");
  if (Object.hasOwn(views, address.collection)) {
    content = await views[address.collection]({ ...address, signal }).catch((error) =>
      deadEnd(error.message),
    );
  }
  if (signal.aborted) return;
  fill(main, content).ariaBusy = "false";

  const title = main.querySelector("h1");
  document.title = title ? `${title.textContent} · Spinet` : "Spinet";
  title?.focus();
  const list = Object.hasOwn(LISTS, address.collection) ? address.collection : "models";
  for (const link of document.querySelectorAll(".bar nav a"))
    link.ariaCurrent = link.hash === `#/${list}` ? "page" : null;
}

function deadEnd(message) {
  return [
    h("h1", { tabIndex: -1 }, "This cannot be shown"),
    h("p.error", { role: "alert" }, message),
    h("p", h("a", { href: "#/" }, "Back to the start")),
  ];
}

function offerThemes() {
  const button = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const theme = localStorage.getItem("spinet-theme") ?? (system.matches ? "dark" : "light");
    document.documentElement.dataset.theme = theme;
    button.value = theme === "dark" ? "light" : "dark";
    button.textContent = theme === "dark" ? "Light theme" : "Dark theme";
    dispatchEvent(new Event("themechange"));
  };
  button.onclick = () => {
    localStorage.setItem("spinet-theme", button.value);
    apply();
  };
  system.onchange = apply;
  apply();
}

offerThemes();
addEventListener("hashchange", show);
show();
