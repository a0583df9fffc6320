// @ts-check
// The interactive drawing of a network. Nodes are known by their position, never by their name.

import { withoutOpenings } from "../format.js";
import cytoscape from "../vendor/cytoscape.esm.min.mjs";
import { graphStyle, groupColours } from "./graph_style.js";

const STEP = 30;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @typedef {object} Listeners
 * @property {(at: number | null) => void} onSelect
 * @property {(at: number | null) => void} onHover
 * @property {(at: number, place: [number, number]) => void} onMove in the network's coordinates
 */

/**
 * @param {HTMLElement} container
 * @param {Network} network
 * @param {Listeners} listeners
 * @param {AbortSignal} signal
 */
export function drawGraph(container, network, { onSelect, onHover, onMove }, signal) {
  const radius = 60 + 48 * Math.sqrt(network.nodes.length);
  const fontSize = Math.min(Math.max(13, radius / 17), 26); // a large network is seen from afar
  /** @type {any} */
  const cy = cytoscape({
    container,
    elements: elementsOf(network, radius),
    style: graphStyle(container, fontSize),
    layout: { name: "preset", padding: 24 },
    minZoom: 0.05,
    maxZoom: 5,
    autounselectify: true,
    boxSelectionEnabled: false,
  });
  /** @type {any[]} */
  const nodes = cy.nodes().toArray();
  /** @type {any[]} */
  const edges = cy.edges().toArray();
  /** @type {any} */
  let selected = null;

  const fit = () => {
    cy.fit(cy.nodes(), 24);
    if (cy.zoom() > 1.3) cy.zoom(1.3).center();
  };
  /** @param {any} node */
  const moved = (node) =>
    onMove(node.data("at"), [node.position("x") / radius, -node.position("y") / radius]);
  /** @type {(event: Fields) => number | null} */
  const nodeAt = ({ target }) => (target === cy ? null : target.data("at"));

  fit();
  let width = cy.width();
  cy.on("resize", () => {
    if (cy.width() !== width) fit(); // a phone's height also changes as it scrolls
    width = cy.width();
  });
  cy.on("tap", (/** @type {Fields} */ event) => onSelect(nodeAt(event)));
  cy.on("mouseover", "node", (/** @type {Fields} */ event) => onHover(nodeAt(event)));
  cy.on("mouseout", "node", () => onHover(null));
  cy.on("dragfree", "node", (/** @type {Fields} */ { target }) => moved(target));
  container.onkeydown = (event) => {
    if (!Object.hasOwn(ARROWS, event.key)) return;
    event.preventDefault();
    const [x, y] = ARROWS[event.key].map((sign) => sign * STEP);
    if (selected) moved(selected.shift({ x, y }));
    else cy.panBy({ x: -x, y: -y });
  };
  addEventListener("themechange", () => cy.style(graphStyle(container, fontSize)), { signal });
  signal.addEventListener("abort", () => cy.destroy());

  return {
    fit,
    /** @param {number} factor */
    zoom(factor) {
      const renderedPosition = { x: cy.width() / 2, y: cy.height() / 2 };
      cy.zoom({ level: cy.zoom() * factor, renderedPosition });
    },
    /** @param {number | null} at */
    select(at) {
      selected = at === null ? null : nodes[at];
      cy.batch(() => {
        cy.elements().removeClass("faded selected");
        if (selected)
          cy.elements().not(selected.addClass("selected").closedNeighborhood()).addClass("faded");
      });
    },
    /** @param {number} cut */
    hideBelow(cut) {
      cy.batch(() => {
        for (const edge of edges) edge.toggleClass("hidden", Math.abs(edge.data("weight")) < cut);
      });
    },
    /** @type {(chances: number[], known: (number | null)[]) => void} */
    shade(chances, known) {
      cy.batch(() => {
        for (const [at, node] of nodes.entries())
          node.data("chance", known[at] ?? chances[at]).toggleClass("known", known[at] !== null);
      });
    },
  };
}

/**
 * A lagged network's loops are its largest weights, and would drown the rest.
 * @param {Edge[]} edges
 */
export const betweenNodes = (edges) => edges.filter(({ source, target }) => source !== target);

/**
 * @param {Network} network
 * @param {number} radius
 */
function elementsOf({ nodes, edges: all, directed }, radius) {
  const edges = betweenNodes(all);
  const names = withoutOpenings(nodes.map(({ id, label }) => label ?? id));
  const ids = new Map(nodes.map((node, at) => [node.id, `n${at}`]));
  const strongest = edges.reduce((most, { weight }) => Math.max(most, Math.abs(weight)), 0);
  const colours = groupColours(nodes);
  return {
    nodes: nodes.map(({ id, group, x, y }, at) => ({
      data: { id: ids.get(id), at, label: names[at], chance: 0, colour: colours.get(group) },
      position: { x: radius * x, y: -radius * y },
    })),
    edges: edges.map(({ source, target, weight, signed = true }) => ({
      classes: [...(directed ? ["arrow"] : []), ...(signed ? [] : ["unsigned"])],
      data: {
        source: ids.get(source),
        target: ids.get(target),
        weight,
        share: Math.abs(weight) / strongest,
      },
    })),
  };
}
