import js from "@eslint/js";
import globals from "globals";

// Written before these checks. Take a file off the list when you rewrite it.
const UNCHECKED = [
  "app/web/address.js",
  "app/web/api.js",
  "app/web/dom.js",
  "app/web/main.js",
  "app/web/parts/columns.js",
  "app/web/parts/forms.js",
  "app/web/parts/graph.js",
  "app/web/parts/key.js",
  "app/web/parts/progress.js",
  "app/web/parts/results.js",
  "app/web/views/classifier.js",
  "app/web/views/classifier_form.js",
  "app/web/views/comparison.js",
  "app/web/views/dataset.js",
  "app/web/views/evaluation.js",
  "app/web/views/explore.js",
  "app/web/views/home.js",
  "app/web/views/job.js",
  "app/web/views/lists.js",
  "app/web/views/network.js",
  "app/web/views/network_form.js",
  "app/web/views/resampling.js",
  "app/web/views/simulations.js",
];

// TypeScript also reads the unchecked files, for their types, so each other file must opt in.
const optsIntoTypes = {
  create: (context) => ({
    Program(node) {
      if (!context.sourceCode.text.startsWith("// @ts-check\n")) {
        context.report({ node, message: "Start the file with // @ts-check." });
      }
    },
  }),
};

export default [
  { ignores: ["app/web/vendor", ...UNCHECKED] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    plugins: { spinet: { rules: { "ts-check": optsIntoTypes } } },
    rules: { "spinet/ts-check": "error", eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
];
