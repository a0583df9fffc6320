// @ts-check
// The look of the interactive drawing.

// Those of the printed figure.
const TINTS = [
  "#F5CF7F",
  "#A6D8F4",
  "#8FD6BF",
  "#F7F1A0",
  "#E5BCD3",
  "#EFAE87",
  "#93B4DB",
  "#CFCFCF",
];
const GOLDEN_TURN = 0.381966;

/**
 * @param {NetworkNode[]} nodes
 * @returns {Map<string | null, string>}
 */
export function groupColours(nodes) {
  /** @param {number} at */
  const hue = (at) =>
    `hsl(${Math.round(360 * ((at * GOLDEN_TURN) % 1))}, 60%, ${72 + 7 * (at % 3)}%)`;
  const groups = new Set(nodes.map(({ group }) => group).filter(Boolean));
  return new Map([...groups].map((group, at) => [group, TINTS[at] ?? hue(at)]));
}

/**
 * @param {HTMLElement} container
 * @param {number} fontSize
 */
export function graphStyle(container, fontSize) {
  // A canvas knows no CSS variables, so the browser resolves them first.
  const [ink, surface, muted, accent, negative] = [
    "ink",
    "surface",
    "muted",
    "accent",
    "negative",
  ].map((name) => {
    container.style.color = `var(--${name})`;
    return getComputedStyle(container).color;
  });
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
      "pie-1-background-size": "mapData(chance, 0, 1, 0, 100)",
    },
    "node[colour]": { "background-color": "data(colour)", "pie-size": "60%" },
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
    "edge.unsigned": { "line-color": muted, "line-style": "dotted" },
    "edge.arrow": {
      "curve-style": "bezier",
      "target-arrow-shape": "triangle",
      "target-arrow-color": accent,
    },
    "edge.arrow[weight < 0]": { "target-arrow-color": negative },
    ".faded": { opacity: 0.2 },
    ".hidden": { display: "none" },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
