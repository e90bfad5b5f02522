// `make lint-js` runs this from the top of the repository.
import js from "@eslint/js";
import globals from "globals";

export default [
    { ignores: ["build/**"] },
    js.configs.recommended,
    {
        rules: {
            eqeqeq: "error",
            "no-eval": "error",
            "no-implied-eval": "error",
            "no-var": "error",
            "prefer-const": "error",
            "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
                property,
                message: "Users' text goes into a page only as text.",
            }))],
        },
    },
    { files: ["tools/workbench/page/*.js"], languageOptions: { globals: { ...globals.browser, CodeMirror: "readonly" } } },
    { files: ["sim/view/player/*.js"], languageOptions: { globals: globals.browser, sourceType: "script" } },
    // Tests run under Node, and send some of their functions to the page.
    { files: ["tests/**/*.mjs", "tools/dev/**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
