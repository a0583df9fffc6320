// Drag, zoom and select, and ask what the network expects when some nodes are known.

import { remember } from "../address.js";
import * as api from "../api.js";
import { count, decimal, fill, h } from "../dom.js";
import { action, errorLine, save, select } from "../parts/forms.js";
import { drawGraph } from "../parts/graph.js";
import { card, hint, notices, table, track } from "../parts/results.js";

export function exploreTab({ network, path, query, signal }) {
  const canvas = h("div.canvas", {
    tabIndex: 0,
    role: "application",
    ariaLabel:
      "The network. Arrow keys move the selected node, or else the view. The table of nodes holds the same.",
  });
  const details = h("section.card", { ariaLive: "polite" });
  const names = network.nodes.map(({ id }, at) =>
    h("button.quiet", { onclick: () => choose(at === chosen ? null : at) }, id),
  );
  let graph, chosen;

  function choose(at) {
    chosen = at;
    graph.select(at);
    names.forEach((button, own) => (button.ariaPressed = String(own === at)));
    fill(details, at !== null && nodeDetails(network, network.nodes[at])).hidden = at === null;
    remember("node", ...(at === null ? [] : [at]));
  }
  const weak = cutOff(network, query, (cut) => graph.hideBelow(cut));
  const hasChances = network.nodes[0].threshold !== null;
  const whatIf = hasChances
    ? switches(network, path, query, names, (...state) => graph.shade(...state), signal)
    : { control: card("Nodes", table(names, { Node: (name) => name })), apply() {} };

  // Cytoscape.js measures its container, so that must be in the page first.
  new ResizeObserver((_, observer) => {
    if (!canvas.clientWidth) return;
    observer.disconnect();
    graph = drawGraph(canvas, network, choose, signal);
    choose(network.nodes[query.get("node")]?.id ? Number(query.get("node")) : null);
    weak.apply();
    whatIf.apply();
  }).observe(canvas);

  const tool = (text, ariaLabel, onclick) =>
    h("button", { ariaLabel, title: ariaLabel, onclick }, text);
  const tools = h(
    "div.row.tight",
    tool("+", "Zoom in", () => graph.zoom(1.3)),
    tool("−", "Zoom out", () => graph.zoom(1 / 1.3)),
    tool("Fit", "Fit to the frame", () => graph.fit()),
    action("Save figure", () => save(`${path}/plot.svg?min_weight=${weak.value()}`, "network.svg")),
  );
  const isEmpty = !network.edges.length;
  return h(
    "div.explorer",
    card(
      null,
      h("div.row.apart", isEmpty ? h("h2", "This network has no edges") : weak.control, tools),
      isEmpty &&
        hint(
          "No pair of items was related strongly enough to pass the model selection. That is a result, and common in small samples. More rows, a lower gamma, the OR rule or the refit method may find some.",
        ),
      canvas,
      h(
        "div.row.hint",
        !isEmpty && [h("span.key", "positive"), h("span.key.negative", "negative")],
        hasChances && h("span", "A node is filled by its chance of being 1."),
      ),
    ),
    h("div.stack", whatIf.control, details),
  );
}

function cutOff(network, query, onChange) {
  const sizes = network.edges.map(({ weight }) => Math.abs(weight));
  const max = Math.ceil(100 * sizes.reduce((a, b) => Math.max(a, b), 0)) / 100;
  const slider = h("input", {
    type: "range",
    min: 0,
    max,
    step: 0.01,
    value: query.get("cut") ?? 0,
  });
  const text = h("span.hint");
  const apply = () => {
    const cut = slider.valueAsNumber;
    text.textContent = `${decimal(cut)}: ${sizes.filter((size) => size >= cut).length} of ${count(sizes.length, "edge")} shown`;
    onChange(cut);
  };
  slider.oninput = apply;
  slider.onchange = () => remember("cut", slider.value);
  return {
    control: h("div.row.tight", h("label.choice", "Hide edges below", slider), text),
    apply,
    value: () => slider.value,
  };
}

function switches(network, path, query, names, onChange, signal) {
  const [error, note, warnings] = [errorLine(), h("p.status.hint"), h("div")];
  const stateOf = (at) =>
    query.getAll("on").includes(`${at}`) ? 1 : query.getAll("off").includes(`${at}`) ? 0 : "";
  const pickers = network.nodes.map(({ id }, at) =>
    select(
      [
        ["", "unknown"],
        [1, "on"],
        [0, "off"],
      ],
      { ariaLabel: `State of ${id}`, value: stateOf(at), onchange: apply },
    ),
  );
  const chances = network.nodes.map(() => h("div"));
  let latest = 0;

  async function apply() {
    const known = pickers.map(({ value }) => (value === "" ? null : Number(value)));
    remember("on", ...[...known.keys()].filter((at) => known[at] === 1));
    remember("off", ...[...known.keys()].filter((at) => known[at] === 0));
    const turn = ++latest;
    try {
      const answer = await api.post(`${path}/predict`, { rows: [known], seed: 1 });
      if (turn !== latest || signal.aborted) return;
      const [[own], exact] = [answer.probabilities, answer.exact];
      fill(warnings, notices(answer));
      chances.forEach((cell, at) =>
        fill(cell, known[at] === null && [`${Math.round(100 * own[at])}%`, track(own[at], false)]),
      );
      note.textContent = exact ? "" : "With this many unknown nodes, the chances are simulated.";
      error.textContent = "";
      onChange(own, known);
    } catch (problem) {
      error.textContent = problem.message;
    }
  }
  const reset = () => {
    for (const picker of pickers) picker.value = "";
    apply();
  };
  const control = card(
    null,
    h(
      "div",
      h("div.row.apart", h("h2", "Nodes"), h("button.quiet", { onclick: reset }, "Reset")),
      hint("Select one to see its edges. Switch some on or off to see the others change."),
    ),
    error,
    table([...names.keys()], {
      Node: (at) => names[at],
      State: (at) => pickers[at],
      "#Chance": (at) => chances[at],
    }),
    note,
    warnings,
  );
  return { control, apply };
}

function nodeDetails({ edges }, node) {
  const own = edges.filter(({ source, target }) => source === node.id || target === node.id);
  own.sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
  const prevalence =
    node.prevalence === null
      ? ""
      : ` It is 1 in ${Math.round(100 * node.prevalence)}% of the rows.`;
  const threshold =
    node.threshold === null ? "" : `, and a threshold of ${decimal(node.threshold)}`;
  return [
    h("div", h("h2", node.id), hint(`${count(own.length, "edge")}${threshold}.${prevalence}`)),
    own.length > 0 &&
      table(own, {
        Neighbour: (edge) => (edge.source === node.id ? edge.target : edge.source),
        "#Weight": (edge) => decimal(edge.weight),
      }),
  ];
}
