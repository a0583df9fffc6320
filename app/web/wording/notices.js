// @ts-check
// What the page says for each of the server's notices.

import { count, joined, listed, percent, quoted, whole } from "../format.js";
import { KINDS } from "./things.js";

/** @param {Fields} values */
const subjects = ({ subjects, n_subjects }) => listed(subjects, n_subjects);

/**
 * By code: a title, and a text unless the server's message is plain. A text that takes values
 * gives way to the message where there are none.
 * @type {Record<string, [string, (string | ((values: Fields) => string))?]>}
 */
export const NOTICES = {
  // Reading a file
  "absent-keys": ["Some rows lack values"],
  "blank-columns": ["Blank columns"],
  "blank-rows": ["Blank rows"],
  "code-fence": ["Lines around the table", "The marks above and below the table were skipped."],
  "columns-renamed": ["Columns were renamed"],
  "decimal-comma": ["Commas mark decimals", (values) => `This holds for ${subjects(values)}.`],
  "thousands-comma": ["Commas mark thousands", (values) => `This holds for ${subjects(values)}.`],
  encoding: [
    "The file's encoding was guessed",
    ({ encoding }) => `It was read as ${encoding}. If letters look wrong, choose another.`,
  ],
  "header-assumed": [
    "The first row may be data",
    "It was taken for the names of the columns, but it looks like the other rows.",
  ],
  "no-header": [
    "The columns have no names",
    "The first row looks like data, so they were numbered.",
  ],
  "kept-as-text": ["Codes stay text"],
  "labels-file": ["The labels come from a list"],
  "labels-from-relation": [
    "The file names its labels",
    ({ labels }) => `They are ${listed(labels)}.`,
  ],
  "letter-case": ["Upper and lower case were merged"],
  money: ["Amounts of money are numbers"],
  "missing-values": ["Missing values", (values) => `${subjects(values)} count as missing.`],
  "quote-spans-rows": ["A quote may have swallowed rows"],
  "quotes-kept": ["Quotes were kept"],
  "rows-found": ["Where the rows were found"],
  "rows-skipped": [
    "Lines were skipped",
    ({ lines }) => `Titles, questions or units stood on line ${joined(lines.map(String))}.`,
  ],
  sheet: [
    "The file has several tables",
    ({ read, others }) => `${quoted(read)} was read, and not ${listed(others)}.`,
  ],
  "square-matrix": [
    "This looks like a matrix",
    "Its rows mirror its columns, as with correlations. A network needs a row for each person.",
  ],
  "words-among-numbers": [
    "Words among numbers",
    ({ subjects }) =>
      `${joined(subjects.map((/** @type {string[]} */ [name, word]) => `${quoted(name)} has ${quoted(word)}`))}.`,
  ],

  // Choosing and coding columns
  "answers-discarded": ["Some answers became missing"],
  "blanks-as-no": ["Blanks were taken for no"],
  "columns-left-out": [
    "Columns were left out",
    ({ columns }) => `${listed(columns)}: IDs, dates and the like say nothing about a row.`,
  ],
  "made-constant": [
    "The cut-off leaves no difference between rows",
    ({ columns }) => `Every row has the same value in ${listed(columns)}. Choose another cut-off.`,
  ],
  "missing-codes": [
    "Codes for a missing answer",
    ({ codes, columns }) => `${codes} counted as missing in ${listed(columns)}.`,
  ],
  "not-in-battery": [
    "Columns on other scales were left out",
    ({ columns }) => `${listed(columns)} can be nodes too, or be adjusted for.`,
  ],
  kinds: [
    "What kind each item is",
    ({ kinds }) =>
      Object.entries(kinds)
        .map(([kind, names]) => `Kind ${KINDS[kind] ?? kind}: ${listed(names)}.`)
        .join(" "),
  ],
  "order-unknown": [
    "The order of some answers is not known",
    ({ columns }) =>
      `${listed(columns)} count as categories. If they are ratings, order their answers, and far more edges can be found.`,
  ],
  "stray-answers": ["Answers off their scale"],
  recoded: [
    "How answers were coded",
    ({ coding, reversed }) =>
      `In ${listed(Object.keys(reversed))}, ${coding}. Which answer means yes is a guess.`,
  ],
  "previews-dropped": ["Previews were left out"],
  "rows-selected": ["Only some rows were used"],
  "values-not-ordered": [
    "Answers that are not on the scale",
    ({ column, lost }) => `In ${quoted(column)}, ${listed(lost)} count as missing.`,
  ],

  // The study's design
  adjusted: ["Adjusted for other columns"],
  clustered: ["Some rows belong together"],
  "centring-bias": ["People have too few rows for this"],
  level: ["Within or between people"],
  "lags-possible": [
    "People were measured more than once",
    "The settings can also ask what comes before what.",
  ],
  "paired-rows": ["Each row was paired with the next"],
  "times-ranked": ["The times are not evenly spaced"],
  "few-clusters": ["There are few people or clusters"],
  "unweighted-rows-dropped": ["Rows without a weight"],
  "weights-not-applied": [
    "The survey's weights were not applied",
    ({ column }) =>
      `${quoted(column)} looks like a weight. Without it, the network describes this sample and not its population.`,
  ],

  // Missing answers
  "empty-rows": ["Rows without any answer"],
  imputed: ["Missing values were filled in"],
  pairwise: ["Every answer was used"],
  "pairs-not-observed": ["Some items were never answered together"],
  "rows-dropped": ["Rows were dropped"],
  "many-rows-dropped": [
    "Many rows were dropped",
    ({ n_dropped, n_rows }) =>
      `${whole(n_dropped)} of ${count(n_rows, "row")} lack an answer. Leaving them out can bias the network.`,
  ],

  // Networks
  calibrated: ["Calibrated"],
  "calibration-short": ["The chances are rough"],
  "dense-network": ["The weakest edges may be false"],
  "determined-nodes": ["Some items follow from the others"],
  "empty-network": ["No edges were found"],
  "far-from-data": [
    "This network's chances are far from its data",
    "Its weights were shrunk. Estimate it from its data again, and its chances are calibrated.",
  ],
  "identical-columns": ["Some items are copies of each other"],
  imported: ["Imported"],
  "more-items-than-rows": ["Too few rows for this many items"],
  "no-variance": ["Some items do not vary"],
  "no-variance-given-min-sum": ["Some items vary only through the selection"],
  "notices-withheld": ["Some notes stayed with the data"],
  "not-converged": ["The weights are approximate"],
  "not-positive-definite": ["The correlations had to be adjusted"],
  separation: ["Some weights are uncertain in size"],
  "start-only": [
    "The rule had little effect",
    "It chose only the network that the refit started from.",
  ],
  "unsigned-edges": ["Some edges have no sign"],
  "sum-score-differs": ["The network misses some of the items' relations"],

  // Analyses
  "baseline-differs": ["The model's sum score differs from the data's"],
  "chains-disagree": ["Some probabilities are rough"],
  "pairs-not-weighed": ["The data says nothing of some pairs"],
  "complete-simulation": ["The simulation has no gaps"],
  "continuous-simulation": ["The simulated answers are not ratings"],
  "differences-limited": ["Not every difference was tested"],
  "draws-without-variance": ["Some nodes hardly vary"],
  "few-draws": ["Too few repeats"],
  "grouping-node-left-out": ["The grouping column is no node"],
  "groups-changed": ["The groups have changed"],
  "independent-simulation": ["The simulated rows are independent"],
  "groups-overlap": ["The groups share rows"],
  "min-sum-ignored": [
    "The selection on a sum was not simulated",
    "The rows were drawn from the whole population.",
  ],
  "negative-edges-dropped": ["Negative edges"],
  "no-closeness": ["Some nodes have no closeness"],
  "no-shift": ["Nothing was shifted"],
  "nodes-not-shifted": ["Some nodes were not treated"],
  "rows-in-neither-group": ["Rows in neither group"],
  "sampler-in-doubt": ["The simulation may be off"],
  "smallest-size-suffices": ["Fewer rows may do"],
  "target-not-reached": ["The aim was not reached"],
  "unconnected-nodes": ["Unconnected nodes"],
  "unpaired-rows-dropped": ["Rows without a partner"],

  // Classifiers
  "constant-labels": ["Some labels never vary"],
  copies: ["Some rows are copies"],
  "judged-on-newest": ["Judged on the newest rows"],
  "labels-left-out": ["Some labels were not scored"],
  "large-data": ["A large training set"],
  "many-unlabelled": [
    "Many rows have no label",
    ({ n_unlabelled, n_rows }) =>
      `${whole(n_unlabelled)} of ${count(n_rows, "row")} teach that such rows get none. If nobody ` +
      "has labelled them yet, leave them out.",
  ],
  "members-capped": [
    "Fewer members",
    "There are fewer sets of labels than members were asked for.",
  ],
  "one-hot": ["Categories", "Each value of a category counts on its own."],
  "precision-not-reached": [
    "That precision was not reached",
    ({ wanted, found }) =>
      `You asked for ${percent(wanted)}, and it reached ${percent(found ?? 0)}. Ask for less, or train on more rows.`,
  ],
  "preset-unused": ["One form only"],
  "sample-checked": ["Only a sample was checked"],
  "similar-tags": ["Some tags are nearly the same"],
  "stray-separator": ["Some tags may be several tags"],
  tags: ["Tags"],
  "tags-joined": [
    "Some tags hold a comma",
    ({ labels }) => `The parts of ${listed(labels)} only occur together, so each is one label.`,
  ],
  "tf-idf": ["Texts", "They were split into words and parts of words."],
  "top-k-capped": ["Fewer labels", "There are fewer labels than were asked for."],
  "training-data": ["It learnt from these rows"],
  "training-missing-codes": ["Codes for missing values, as in training"],
  "training-rows-skipped": ["Training rows were passed over"],
  "unknown-categories": ["Some values did not occur in training"],
  "unknown-labels": ["Some labels did not occur in training"],
  "unknown-text": [
    "Some texts hold no known word",
    "Their labels say little. Check their language and their column.",
  ],
  "unlabelled-dropped": ["Rows without a label were left out"],
  "unlabelled-scored": [
    "Some rows have no label",
    ({ n_unlabelled, n_rows }) =>
      `Every label that ${whole(n_unlabelled)} of the ${count(n_rows, "row")} get counts as a ` +
      "mistake. If nobody has labelled them yet, remove them from the file.",
  ],
};

/** @param {Notice} notice */
export function wordNotice({ code, message, values }) {
  const [title, text = message] = NOTICES[code] ?? ["Note"];
  if (typeof text === "string") return { title, text };
  return { title, text: values ? text(values) : message };
}
