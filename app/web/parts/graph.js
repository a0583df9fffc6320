// The interactive drawing of a network. Nodes are known by their position, never by their name.

import cytoscape from "../vendor/cytoscape.esm.min.mjs";

const STEP = 30;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function drawGraph(container, network, onSelect, signal) {
  const positions = new Map(network.nodes.map((node, at) => [node.id, at]));
  const strongest = network.edges.reduce((most, edge) => Math.max(most, Math.abs(edge.weight)), 0);
  const radius = 60 + 48 * Math.sqrt(network.nodes.length);
  const fontSize = Math.min(Math.max(13, radius / 22), 26); // a large network is seen from afar
  const cy = cytoscape({
    container,
    elements: {
      nodes: network.nodes.map((node, at) => ({
        data: { id: `n${at}`, at, label: node.id, probability: 0 },
        position: { x: radius * node.x, y: -radius * node.y },
      })),
      edges: network.edges.map(({ source, target, weight }) => ({
        data: {
          source: `n${positions.get(source)}`,
          target: `n${positions.get(target)}`,
          weight,
          share: Math.abs(weight) / strongest,
        },
      })),
    },
    style: styles(container, fontSize),
    layout: { name: "preset", padding: 24 },
    minZoom: 0.05,
    maxZoom: 5,
    autounselectify: true,
    boxSelectionEnabled: false,
  });
  const nodes = cy.nodes();
  let selected = null;

  const zoom = (factor) =>
    cy.zoom({
      level: cy.zoom() * factor,
      renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 },
    });
  const fit = () => {
    cy.fit(nodes, 24);
    if (cy.zoom() > 1.3) cy.zoom(1.3).center();
  };
  fit();
  cy.on("tap", ({ target }) =>
    onSelect(target !== cy && target.isNode() ? target.data("at") : null),
  );
  container.onkeydown = (event) => {
    const [x, y] = (ARROWS[event.key] ?? []).map((sign) => sign * STEP);
    if (x === undefined) return;
    event.preventDefault();
    if (selected) selected.shift({ x, y });
    else cy.panBy({ x: -x, y: -y });
  };
  addEventListener("themechange", () => cy.style(styles(container, fontSize)), { signal });
  signal.addEventListener("abort", () => cy.destroy());

  return {
    zoom,
    fit,
    select(at) {
      selected = at === null ? null : nodes[at];
      cy.batch(() => {
        cy.elements().removeClass("faded selected");
        if (selected)
          cy.elements().not(selected.addClass("selected").closedNeighborhood()).addClass("faded");
      });
    },
    hideBelow(cut) {
      cy.batch(() =>
        cy
          .edges()
          .forEach((edge) => void edge.toggleClass("hidden", Math.abs(edge.data("weight")) < cut)),
      );
    },
    shade(probabilities, known) {
      cy.batch(() =>
        nodes.forEach(
          (node, at) =>
            void node
              .data("probability", known[at] ?? probabilities[at])
              .toggleClass("known", known[at] !== null),
        ),
      );
    },
  };
}

/** A canvas knows no CSS variables, so the browser resolves them first. */
function styles(container, fontSize) {
  const colour = (name) => {
    container.style.color = `var(--${name})`;
    return getComputedStyle(container).color;
  };
  const [ink, surface, muted, accent, negative] = [
    "ink",
    "surface",
    "muted",
    "accent",
    "negative",
  ].map(colour);
  const rules = {
    node: {
      width: 32,
      height: 32,
      label: "data(label)",
      color: ink,
      "font-size": fontSize,
      "font-family": "system-ui, sans-serif",
      "text-valign": "bottom",
      "text-margin-y": 4,
      "text-wrap": "ellipsis",
      "text-max-width": 200,
      "text-outline-color": surface,
      "text-outline-width": 2,
      "background-color": surface,
      "border-width": 1.5,
      "border-color": muted,
      "pie-size": "100%",
      "pie-1-background-color": muted,
      "pie-1-background-size": "mapData(probability, 0, 1, 0, 100)",
    },
    "node.known": { "border-width": 4, "border-color": ink, "pie-1-background-color": ink },
    "node.selected": { "outline-width": 3, "outline-offset": 3, "outline-color": accent },
    edge: {
      "curve-style": "straight",
      width: "mapData(share, 0, 1, 0.8, 7)",
      "line-color": accent,
      "line-opacity": "mapData(share, 0, 1, 0.45, 1)",
      events: "no",
    },
    "edge[weight < 0]": {
      "line-color": negative,
      "line-style": "dashed",
      "line-dash-pattern": [8, 4],
    },
    ".faded": { opacity: 0.2 },
    ".hidden": { display: "none" },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
