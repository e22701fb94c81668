// Paths are relative to the top of the checkout, where `./dev lint` runs ESLint.
import js from "@eslint/js";
import globals from "globals";

// What a plug-in of Unity's WebGL builds is given, and the variable that ours declares to them.
const emscripten = Object.fromEntries(
  ["mergeInto", "LibraryManager", "UTF8ToString", "HEAPU8", "turnstoneSockets"].map((name) => [
    name,
    "readonly",
  ]),
);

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
  {
    files: ["**/*.jslib"],
    languageOptions: {
      ecmaVersion: 5,
      sourceType: "script",
      globals: { ...globals.browser, ...globals.es2015, ...emscripten },
    },
    rules: { "no-var": "off" },
  },
  { files: ["clients/backend/**"], languageOptions: { globals: globals.node } },
  {
    files: ["clients/{web,admin,workbench,shared}/**", "tests/clients/**"],
    languageOptions: { globals: globals.browser },
  },
];
