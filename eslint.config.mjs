// The page's files are joined into one script, so each may use what another declares at its top level.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import js from "@eslint/js";
import { analyze } from "eslint-scope";
import { latestEcmaVersion, parse } from "espree";
import globals from "globals";

const PAGE = "supergram/termbase/exports/page";

function namesOf(file) {
  const options = { ecmaVersion: latestEcmaVersion, range: true };
  const tree = parse(readFileSync(join(import.meta.dirname, PAGE, file), "utf8"), options);
  const { variables, through } = analyze(tree, options).globalScope;
  return { file, declared: variables.map(({ name }) => name), used: through.map(({ identifier }) => identifier.name) };
}

const scripts = readdirSync(join(import.meta.dirname, PAGE)).filter((file) => file.endsWith(".js")).map(namesOf);

// What others declare is a global here, so to declare it again is an error. What others use counts as used.
function amongOthers(script) {
  const others = scripts.filter((other) => other !== script);
  const declared = others.flatMap((other) => other.declared);
  const used = others.flatMap((other) => other.used);
  const markUsed = { create: ({ sourceCode }) => ({ Program: () => used.forEach((name) => sourceCode.markVariableAsUsed(name)) }) };
  return {
    files: [`${PAGE}/${script.file}`],
    languageOptions: {
      sourceType: "script",
      parserOptions: { ecmaFeatures: { impliedStrict: true } },
      globals: { ...globals.browser, ...Object.fromEntries(declared.map((name) => [name, "readonly"])) },
    },
    plugins: { page: { rules: { "used-by-others": markUsed } } },
    rules: { "page/used-by-others": "error" },
  };
}

const STRICT = [
  "array-callback-return", "eqeqeq", "no-duplicate-imports", "no-else-return", "no-eval", "no-extend-native",
  "no-implied-eval", "no-lonely-if", "no-new-func", "no-new-wrappers", "no-script-url", "no-self-compare",
  "no-sequences", "no-template-curly-in-string", "no-throw-literal", "no-unmodified-loop-condition",
  "no-unneeded-ternary", "no-unreachable-loop", "no-useless-concat", "no-useless-return", "no-var",
  "object-shorthand", "prefer-const", "prefer-rest-params", "prefer-spread",
];
const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: [".venv*/", "build/", "out/"] },
  js.configs.recommended,
  {
    rules: {
      ...Object.fromEntries(STRICT.map((rule) => [rule, "error"])),
      "complexity": ["error", 20],
      "max-depth": ["error", 4],
      "max-lines": ["error", 300],
      "no-restricted-properties": ["error", ...MARKUP.map((property) => ({ property, message: "Text from documents must never be read as markup." }))],
      // Globals of the browser that would hide a local name that is missing.
      "no-restricted-globals": ["error", "close", "event", "find", "focus", "length", "name", "open", "parent", "status", "top"],
    },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
  ...scripts.map(amongOthers),
];
