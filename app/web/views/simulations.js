// What follows from a network taken as the truth: interventions, and the sample that it needs.

import { goToJob } from "../address.js";
import * as api from "../api.js";
import { count, decimal, h, words } from "../dom.js";
import { field, form, numberInput, primary, select } from "../parts/forms.js";
import { card, figure, heading, headlines, hint, notices } from "../parts/results.js";
import { resultIn } from "./resampling.js";

export async function simulationsTab(context) {
  const [shifted, sized] = await Promise.all(
    ["interventions", "sample-size-studies"].map((own) => resultIn(own, context)),
  );
  const intervene = async (body) =>
    goToJob(await api.startJob(`${context.path}/interventions`, body));
  const simulate = async ({ sample_sizes, repeats }) => {
    const sizes = sample_sizes.match(/\d+/g).map(Number);
    goToJob(await api.startJob(`${context.path}/sample-size`, { sample_sizes: sizes, repeats }));
  };
  const direction = select(
    [
      ["alleviate", "Alleviate"],
      ["aggravate", "Aggravate"],
    ],
    { name: "direction" },
  );
  const sizes = h("input", {
    name: "sample_sizes",
    value: "250 500 1000 2000",
    required: true,
    pattern: " *\\d[\\d ]*",
    title: "Whole numbers, with spaces between them",
  });
  return [
    card(
      "Which node matters most?",
      hint("Each threshold is shifted in turn, and the model gives the expected sum score."),
      form(
        intervene,
        h(
          "div.row",
          field("Direction", direction),
          field("Shift, in SDs", numberInput("shift_sd", 2, { step: "any" })),
          primary("Simulate interventions"),
        ),
      ),
      shifted && [
        notices(shifted),
        figure(
          `/v1/interventions/${shifted.id}`,
          "interventions",
          "The effect of each shift. It follows from the model, and is no evidence of a cause.",
        ),
      ],
    ),
    card(
      "How many rows would a study need?",
      hint("Samples are simulated from this network, and it is estimated again from each."),
      form(
        simulate,
        h(
          "div.row",
          field("Sample sizes", sizes),
          field("Repeats", numberInput("repeats", 100)),
          primary("Simulate samples"),
        ),
      ),
      sized && [
        notices(sized),
        figure(
          `/v1/sample-size-studies/${sized.id}`,
          "sample-size",
          "How well the network is recovered at each size.",
        ),
      ],
    ),
  ];
}

export async function recoveryView({ id }) {
  const study = await api.get(`/v1/recovery-studies/${id}`);
  const scores = ["f1", "precision", "recall", "specificity", "weight_correlation"];
  return [
    heading(
      "Recovery study",
      `${words(study.graph)} graphs of ${count(study.n_nodes, "node")}, with ${count(study.n_rows, "row")} and ${count(study.repeats, "repeat")}`,
    ),
    card(
      null,
      notices(study),
      headlines(Object.fromEntries(scores.map((score) => [words(score), decimal(study[score])]))),
    ),
  ];
}
