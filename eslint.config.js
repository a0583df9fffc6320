import js from "@eslint/js";
import globals from "globals";

// TypeScript would check the vendored library too, so each of our files opts in.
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
  { ignores: ["app/web/vendor"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    plugins: { spinet: { rules: { "ts-check": optsIntoTypes } } },
    rules: {
      "spinet/ts-check": "error",
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
