import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

/** The folders of `src/`, in the order that data flows. Each imports only from those before it. */
const layers = [
  "kernel",
  "runtime",
  "scene",
  "tree",
  "trace",
  "quality",
  "explain",
  "experiment",
  "figure",
  "report",
  "notebook",
  "cli",
];

const layerRules = layers.map((layer, position) => {
  // The kernel is compiled apart, so the host reaches it through `runtime/` alone.
  const forbidden = [...layers.slice(position + 1), ...(position > 0 ? ["kernel"] : []), "index\\.js$"];
  const regex = `^(\\.\\./)+(${forbidden.join("|")})(/|$)`;
  const message = `${layer}/ may import only from the folders above it in docs/architecture.md.`;
  return {
    files: [`src/${layer}/**/*.ts`],
    rules: { "no-restricted-imports": ["error", { patterns: [{ regex, message }] }] },
  };
});

export default defineConfig(
  { ignores: ["dist", "out"] },
  tseslint.configs.strict,
  {
    files: ["src/**/*.ts", "bench/**/*.ts", "scripts/**/*.ts"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    // AssemblyScript inlines on request only methods, so some classes hold nothing but static ones.
    files: ["src/kernel/**/*.ts"],
    // Its `call_indirect<void>` is a type argument, which the second rule does not recognise.
    rules: {
      "@typescript-eslint/no-extraneous-class": "off",
      "@typescript-eslint/no-invalid-void-type": "off",
      // A function that is called through the table must take every parameter of its type.
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
    },
  },
  layerRules,
);
