// Choose and recode the columns of a network, and estimate it.

import { goToJob } from "../address.js";
import * as api from "../api.js";
import { count, fill, h } from "../dom.js";
import { columnTable } from "../parts/columns.js";
import { field, form, numberInput, primary, select } from "../parts/forms.js";
import { card, hint } from "../parts/results.js";

const isScale = (column) => column.kind === "numeric";

/** A field for a column with few values, and one for each caption to pick a value of it. */
export function groupFields(columns, label, captions, onChange = () => {}) {
  const candidates = columns.filter(({ levels }) => levels?.length > 1);
  const chooser = select([["", "none"], ...candidates.map(({ name }, at) => [at, name])]);
  const pickers = captions.map(() => select([]));
  const valueFields = captions.map((caption, at) => field(caption, pickers[at]));
  const column = () => candidates[chooser.value];
  const offerValues = () =>
    pickers.forEach((picker, at) => {
      valueFields[at].hidden = !column();
      fill(
        picker,
        column()?.levels.map((level) => h("option", String(level))),
      ).selectedIndex = at;
    });
  chooser.onchange = () => (offerValues(), onChange());
  offerValues();
  return {
    fields: [field(label, chooser), valueFields],
    name: () => column()?.name,
    where: (at) => column() && { [column().name]: column().levels[pickers[at].selectedIndex] },
  };
}

export function networkForm(dataset) {
  const chosen = new Set(dataset.columns.filter(({ kind }) => kind === "binary"));
  const rules = new Map();
  const summary = h("p.hint", { role: "status" });
  const nodes = () =>
    dataset.columns.filter((column) => chosen.has(column) && column.name !== rows.name());
  const recount = () => {
    summary.textContent = `${count(nodes().length, "node")}, from ${count(dataset.n_columns, "column")}.`;
  };
  const rows = groupFields(dataset.columns, "Keep rows by", ["With the value"], recount);

  const boxes = new Map();
  const use = (column, isUsed) => {
    chosen[isUsed ? "add" : "delete"](column);
    if (boxes.has(column)) boxes.get(column).checked = isUsed;
    recount();
  };
  const setRule = (column, rule) => {
    rules.set(column, rule);
    use(column, Boolean(rule) || column.kind === "binary");
  };
  const checkbox = (column) => {
    const onchange = ({ target }) => use(column, target.checked);
    boxes.set(
      column,
      h("input", {
        type: "checkbox",
        ariaLabel: `Use ${column.name}`,
        checked: chosen.has(column),
        onchange,
      }),
    );
    return boxes.get(column);
  };
  const tools = (change) => {
    const button = (label, edit) =>
      h("button", { type: "button", onclick: () => change(edit) }, label);
    const cut = numberInput("", "", { step: "any" });
    cut.oninput = () =>
      change((column) => isScale(column) && column.levels && setRule(column, atLeast(cut)));
    return [
      button("Use all binary", (column) => column.kind === "binary" && use(column, true)),
      button("Use none", (column) => use(column, false)),
      dataset.columns.filter((column) => isScale(column) && column.levels).length > 1 &&
        h("label.choice.hint", "On every scale, count as 1 from", cut),
    ];
  };

  const submit = async (settings) => {
    const recode = Object.fromEntries(
      nodes()
        .filter((c) => rules.get(c))
        .map((c) => [c.name, rules.get(c)]),
    );
    const columns = nodes().map(({ name }) => name);
    goToJob(
      await api.startJob("/v1/networks", {
        dataset_id: dataset.id,
        columns,
        recode,
        where: rows.where(0),
        ...settings,
      }),
    );
  };
  recount();
  return form(
    submit,
    card(
      "Columns",
      hint(
        "Each ticked column becomes a node. One with more than two values needs a rule for what counts as 1.",
      ),
      columnTable(dataset.columns, {
        before: { Use: checkbox },
        after: {
          "Counts as 1": (column) =>
            ruleControl(column, rules.get(column), (rule) => setRule(column, rule)),
        },
        tools,
      }),
    ),
    card(
      "Estimation",
      h(
        "div.row",
        field(
          "Method",
          select(
            [
              ["elasso", "eLasso, as in IsingFit"],
              ["refit", "Refit: more edges, less shrinkage"],
            ],
            { name: "method" },
          ),
        ),
        field("Gamma", numberInput("gamma", 0.25, { step: "any" })),
        field(
          "Rule",
          select(
            [
              ["and", "AND"],
              ["or", "OR"],
            ],
            { name: "rule" },
          ),
        ),
        field("Selected on a sum of", numberInput("min_sum", "", { placeholder: "none" })),
        rows.fields,
      ),
      hint("A higher gamma gives fewer edges. Rows with a missing value are dropped, and counted."),
      h("div.row.tight", primary("Estimate the network"), summary),
    ),
  );
}

const atLeast = (input) => (input.value === "" ? null : { at_least: input.valueAsNumber });

function ruleControl(column, rule, onChange) {
  const { name, levels, kind } = column;
  if (isScale(column)) {
    const input = numberInput("", rule?.at_least ?? "", {
      step: "any",
      placeholder: "from",
      ariaLabel: `Lowest value of ${name} that counts as 1`,
    });
    input.oninput = () => onChange(atLeast(input));
    return h("span.choice.hint", input, "and up");
  }
  if (kind === "binary") {
    const picker = select([["", "automatic"], ...levels.map((level, at) => [at, String(level)])], {
      ariaLabel: `Value of ${name} that counts as 1`,
    });
    picker.selectedIndex = 1 + levels.indexOf(rule?.ones[0]);
    picker.onchange = () => onChange(picker.value === "" ? null : { ones: [levels[picker.value]] });
    return picker;
  }
  const boxes = (levels ?? []).map((level) =>
    h("input", { type: "checkbox", checked: Boolean(rule?.ones.includes(level)) }),
  );
  const onchange = () => {
    const ones = levels.filter((_, at) => boxes[at].checked);
    // One value beside blanks is a ticked box, and there a blank means no.
    onChange(ones.length ? { ones, zeros: kind === "constant" ? [null] : undefined } : null);
  };
  const choices = boxes.map((box, at) => h("label.choice", box, String(levels[at]).slice(0, 30)));
  return h(
    "div.row.tight",
    { role: "group", ariaLabel: `Values of ${name} that count as 1`, onchange },
    choices,
  );
}
