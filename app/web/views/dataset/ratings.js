// @ts-check
// What becomes of ratings: kept as they are or cut, and in which order their words stand.

import { h } from "../../dom.js";
import { count, listed } from "../../format.js";
import { button, field, radio } from "../../parts/controls.js";
import { card, hint } from "../../parts/layout.js";
import { cutPicker } from "./node_table.js";

/**
 * @param {Roles} roles
 * @param {import("./node_choices.js").Choices} choices
 * @param {() => void} changed
 */
export function ratingsCard(roles, choices, changed) {
  const graded = choices.nodes().filter(choices.isGraded);
  if (!graded.length) return null;
  const keeps = choices.keepsRatings();
  /** @type {(label: string, meaning: string, value: boolean) => HTMLElement} */
  const option = (label, meaning, value) =>
    radio(label, meaning, {
      name: "ratings",
      ariaLabel: label,
      checked: keeps === value,
      onchange() {
        choices.keepRatings(value);
        changed();
      },
    });

  const scales = choices.scales.map((scale, at) => {
    const own = graded.filter(
      (item) => choices.roleOf(item) === "rating" && choices.scaleOf(item) === scale,
    );
    const isWords = typeof scale.values[0] === "string";
    if (!own.length || (keeps && !isWords)) return null;
    /** @param {Value} cut */
    const onCut = (cut) => {
      choices.cutScale(scale, cut);
      changed();
    };
    return h(
      "div.stack.scale",
      h("h3", `${count(own.length, "rating")} in ${isWords ? "words" : "numbers"}`),
      hint(listed(own.map(({ name }) => name))),
      isWords && [
        h(
          "p",
          roles.scales[at].ordered
            ? "From low to high:"
            : h("strong", "This order is a guess. Put the answers in order, from low to high:"),
        ),
        orderList(scale.values, () =>
          onCut(scale.values.indexOf(scale.cut) > 0 ? scale.cut : scale.values[1]),
        ),
      ],
      !keeps &&
        field(
          "Counts as yes in all of them",
          cutPicker(`Cut-off of scale ${at + 1}`, scale.values, scale.cut, onCut, own[0]),
        ),
    );
  });
  return card(
    "Ratings and numbers",
    option(
      "Keep them as they are",
      "A Gaussian network, as in most papers on ratings. It finds more of the true edges.",
      true,
    ),
    option(
      "Cut them into yes and no",
      "An Ising network. It also gives chances, and can simulate treatments.",
      false,
    ),
    scales,
  );
}

/**
 * @param {Value[]} values which it reorders in place
 * @param {() => void} changed
 */
function orderList(values, changed) {
  /** @type {(at: number, step: number) => HTMLElement} */
  const mover = (at, step) =>
    button(
      step < 0 ? "↑" : "↓",
      () => {
        if (at + step < 0 || at + step >= values.length) return;
        values.splice(at + step, 0, ...values.splice(at, 1));
        changed();
      },
      { className: "quiet", ariaLabel: `Move ${values[at]} ${step < 0 ? "up" : "down"}` },
    );
  return h(
    "ol.order",
    values.map((value, at) => h("li", mover(at, -1), mover(at, 1), h("bdi", `${value}`))),
  );
}
