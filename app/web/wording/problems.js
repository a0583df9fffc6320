// @ts-check
// What the page says for each of the server's problems. Its own `detail` is for programmers.

import { count, listed, quoted, whole } from "../format.js";

const OPERATOR = "whoever runs this server";

/** @type {Record<string, string>} */
const LIMITED = {
  max_upload_bytes: "bytes in a file",
  max_request_bytes: "bytes at a time",
  max_rows: "rows",
  max_training_rows: "rows to learn from",
  max_columns: "columns",
  max_cells: "cells",
  max_nodes: "nodes",
  max_labels: "labels",
  max_label_cells: "rows times labels",
  max_evaluation_fits: "trainings in one comparison",
  max_evidence_terms: "pairs to weigh",
  max_draws: "repeats",
  max_listed_pairs: "pairs of nodes",
  max_calibrated_terms: "connected nodes and edges to calibrate",
};

/**
 * By code. Where the server's `detail` is plain, it is given as the second argument.
 * @type {Record<string, string | ((values: Fields, detail: string) => string)>}
 */
export const PROBLEMS = {
  "invalid-input": (_, detail) => detail,
  "unreadable-file": (_, detail) => detail,
  "invalid-fields": ({ settings }) =>
    `The value of ${listed(settings)} cannot be used. Correct it.`,

  // The server
  "no-answer": "The server does not answer. Check that it runs, and try again.",
  unavailable: `The server cannot do this just now. Try again, and tell ${OPERATOR} if it lasts.`,
  "internal-error": `The server failed. Try again, and tell ${OPERATOR} if it lasts.`,
  error: `The server failed. Try again, and tell ${OPERATOR} if it lasts.`,
  "bad-request": "The connection broke off. Try again.",
  unauthorized: `This server needs a key. Ask ${OPERATOR} for one, and reload the page.`,
  forbidden: `This server does not accept this page's address. Ask ${OPERATOR} to allow it.`,
  "not-found": "That is not on this server. It may have been deleted.",
  conflict: "That cannot be done while it is running. Cancel it first, or wait for its end.",
  "in-use":
    "It is still needed, by a running job or by a name under which programs call it. Wait for " +
    "the job or cancel it under Jobs, and try again.",
  "later-release": `A later version of Spinet made this. Ask ${OPERATOR} to upgrade.`,
  "no-encoder": `This needs a language model that the server lacks. Ask ${OPERATOR} to install it.`,
  "queue-full": "You have a lot of work waiting already. Try again once some of it has ended.",
  "computation-failed": `The work broke down. Try it with less data, or tell ${OPERATOR}.`,
  "out-of-memory": "This takes more memory than the server allows. Use fewer rows or columns.",
  "out-of-time": "This takes longer than the server allows. Use fewer repeats, rows or columns.",
  "too-large":
    "The file is too large for this server. Remove the rows and columns that you do not need.",
  "too-much-work": "This is more work than the server allows. Use fewer rows, columns or labels.",
  "too-many-unknown":
    "Too many nodes are unknown to work out their chances. Switch some on or off.",
  "over-limit": ({ limit, amount, most }) =>
    `This comes to ${whole(amount)} ${LIMITED[limit] ?? "units of work"}, and the server takes at ` +
    `most ${whole(most)}. Use less, or ask ${OPERATOR} to raise the limit.`,

  // Files
  "empty-file": "The file is empty. Check the export, and choose it again.",
  "not-a-table":
    "This does not look like a table. Save it as CSV or Excel, or if it is text, name its encoding.",
  "web-page":
    "This is XML or a web page. Save the table as CSV or Excel. A list of labels in XML must be " +
    "chosen together with its ARFF file.",
  "wrong-format": "The file is not of the format that you chose. Set the format back to automatic.",
  "wrong-encoding":
    "The file's letters cannot be read. Name another encoding, or save it as UTF-8.",
  "reader-failed": "The file could not be read. Save it again, or as CSV.",
  "file-not-kept": "This dataset was stored without its file. Add the file again to read it anew.",
  "too-many-labels-declared":
    "The file's first line declares more labels than it has columns. Correct it.",
  "not-a-model": "This is not a model that Spinet saved, or it is damaged. Download it again.",
  "model-too-large": `The model is too large for this server. Ask ${OPERATOR} to raise its limits.`,
  "choose-sheet": ({ sheets }) => `The file holds ${listed(sheets)}. Choose the one to read.`,
  "no-such-line": ({ line }) =>
    `Line ${line} is blank or too far down to hold the column names. Choose another line.`,
  "unclear-decimal": ({ column, example }) =>
    `In ${quoted(column)}, the comma in ${quoted(example)} could mark decimals or thousands.`,
  "ragged-row": ({ line, n_values, n_columns }) =>
    `Line ${line} has ${count(n_values, "value")}, but the table has ${count(n_columns, "column")}. ` +
    "Correct that line. If the file was split wrongly, choose its separator or its line of names.",
  "words-in-numbers": ({ column, words }) =>
    `${quoted(column)} should hold numbers, but it has ${listed(words)}. Correct those, or mark ` +
    "them as missing.",

  // Networks
  "too-few-columns": "A network needs at least two nodes. Make more columns nodes.",
  "not-yes-no": ({ columns }) =>
    `These have more than two answers: ${listed(columns)}. Say which answers count as yes, or ` +
    "leave them out.",
  "not-ordered": ({ columns }) =>
    `The answers in these have no known order: ${listed(columns)}. Give them one, or leave them out.`,
  "lone-ticks": ({ column }) =>
    `${quoted(column)} holds only one answer and blanks. It can be a node only if a blank means no.`,
  "no-complete-rows":
    "No row has every answer. Choose to use every row, or leave out the emptiest columns.",
  "below-min-sum": ({ lowest }) =>
    `Some rows have only ${lowest} answers of yes, so they were not selected on that sum. Lower it.`,
  "not-two-groups": ({ column }) =>
    `Choose at least two different values of ${quoted(column)} as the groups.`,
  "needs-yes-no": "This needs a network of yes/no items. Change the settings, and cut the others.",
  "no-clusters": "This needs several rows for each person. Say which column tells whose a row is.",
  "too-few-pairs":
    "Too few rows follow each other by one step. Check the columns of the person and of the time.",
  "no-times": "Say which column tells whose a row is, and which holds its time.",
  "time-repeats": ({ lines, n_pairs }) =>
    `One person has two rows at one time, on lines ${lines.join(", and on ")}` +
    `${n_pairs > lines.length ? ", and on more" : ""}. Correct the file, and add it again.`,
  "too-few-clusters": ({ column }) =>
    `By ${quoted(column)}, the rows come from only two or three people. Choose the rows of one.`,
  "networks-unlike":
    "The groups' items are not coded alike. Estimate the network with a fixed cut-off, and " +
    "compare again.",

  // Classifiers
  "no-labels": "Choose the labels: one column of tags, or several yes/no columns.",
  "no-labelled-rows": "No row has a label. Choose other columns as the labels.",
  "no-features": "No column is left to learn from. Choose at least one that is no ID or date.",
  "tags-and-columns": "Labels are either tags with their separator, or yes/no columns.",
  "label-not-yes-no": ({ column }) =>
    `${quoted(column)} is not a yes/no column. If it holds tags, make it the only label. If some ` +
    "of its values mean missing, mark them so.",
  "unclear-separator": ({ column, example }) =>
    `In ${quoted(column)}, ${quoted(example)} could be one tag or several. Choose the separator.`,
  "other-labels": ({ wanted, found }) =>
    `The classifier gives ${listed(wanted)}, but the file has ${listed(found)}. Choose a file with ` +
    "the same labels.",
  "nameless-tag": ({ column }) =>
    `The entries in ${quoted(column)} give no name for a tag. Export the tags with their names.`,
  "not-single-label": "Some rows have no label or several, so they cannot each get exactly one.",
  "too-few-times": "These times do not part the rows into earlier and later ones.",
  "unclear-times": ({ column }) =>
    `The values of ${quoted(column)} cannot be put in order. Write dates as in 2024-03-31.`,
  "needs-rows":
    "This classifier predicts from its training rows. Download it with its rows, and guard the " +
    "file as you guard those.",
  "rows-stayed-behind":
    "Its training rows stayed where it was trained. Look at its doubtful labels there.",
};

/** @param {{code: string, values: Fields, message: string}} problem */
export function wordProblem({ code, values, message }) {
  const wording = PROBLEMS[code] ?? PROBLEMS.error;
  return typeof wording === "string" ? wording : wording(values, message);
}
