// Paths are relative to the top of the checkout, where `./dev lint` runs ESLint.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022 },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      curly: "error",
      eqeqeq: "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "max-lines-per-function": ["error", { max: 70 }],
      // Players' text stays text.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
  // The SDK gets no globals: it may assume neither a browser nor Node.js.
  { ignores: ["clients/**"], languageOptions: { globals: globals.node } },
  { files: ["clients/backend/**"], languageOptions: { globals: globals.node } },
  {
    files: ["clients/{web,admin,shared}/**", "tests/clients/**"],
    languageOptions: { globals: globals.browser },
  },
];
