// @ts-check
// The answer scales that the plan found: the order of their words, and a cut for all their items.

import { h } from "../../dom.js";
import { count, listed } from "../../format.js";
import { button, field } from "../../parts/controls.js";
import { card, hint } from "../../parts/layout.js";
import { cutPicker, recode } from "./coding.js";

/** @typedef {import("./planning.js").Planning} Planning */

/** @param {Planning} state */
export function scalesCard(state) {
  const scales = (state.plan?.scales ?? []).filter(
    ({ columns, is_in_words, is_ordered }) => columns.length > 1 || (is_in_words && is_ordered),
  );
  return (
    scales.length > 0 &&
    card(
      "Answer scales",
      hint(
        "Ratings are best kept as they are. Cut them into yes and no only if you need chances or simulated treatments.",
      ),
      scales.map((scale, at) => scalePart(state, scale, at)),
    )
  );
}

/** @type {(state: Planning, scale: ScalePlan, at: number) => Child} */
function scalePart(state, { columns, answers, is_in_words, is_ordered }, at) {
  const order = state.request.recode?.[columns[0]]?.order ?? answers;
  /** @param {Value[]} values */
  const useOrder = (values) => recode(state, columns, { order: values });
  const items = state.columns().filter(({ name }) => columns.includes(name));
  const cuts = is_ordered && cutPicker(state, `Cut-off of scale ${at + 1}`, items);
  return h(
    "div.stack.scale",
    h("h3", `${count(columns.length, "item")} with ${count(answers.length, "answer")}`),
    hint(listed(columns)),
    is_in_words && [
      h(
        "p",
        is_ordered
          ? "From low to high:"
          : h(
              "strong",
              "Their order is not known. If they are ratings, order them from low to high:",
            ),
      ),
      orderList(order, useOrder),
      !is_ordered &&
        h(
          "div",
          button("This order is right", () => useOrder(order)),
        ),
    ],
    cuts instanceof HTMLElement && field("Counts as yes in all of them", cuts),
  );
}

/** @type {(values: Value[], onChange: (values: Value[]) => void) => Child} */
function orderList(values, onChange) {
  /** @type {(at: number, step: number) => HTMLElement} */
  const mover = (at, step) =>
    button(
      step < 0 ? "↑" : "↓",
      () => {
        if (at + step < 0 || at + step >= values.length) return;
        onChange(values.with(at, values[at + step]).with(at + step, values[at]));
      },
      { className: "quiet", ariaLabel: `Move ${values[at]} ${step < 0 ? "up" : "down"}` },
    );
  return h(
    "ol.order",
    values.map((value, at) => h("li", mover(at, -1), mover(at, 1), h("bdi", `${value}`))),
  );
}
