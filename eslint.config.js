import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["**/dist", "**/target", "scripts"] },
  js.configs.recommended,
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.strictTypeChecked, typescript.configs.stylisticTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      // A joint's setting may be missing when it is read, but cannot be taken away.
      "@typescript-eslint/related-getter-setter-pairs": "off",
      "@typescript-eslint/no-floating-promises": [
        "error",
        { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: ["test", "describe"] }] },
      ],
    },
  },
  {
    // Under `noUncheckedIndexedAccess`, a loop over a typed array needs one at every index. The package does without.
    files: ["playground/**", "crates/web/bench/**", "crates/web/tests/**"],
    rules: { "@typescript-eslint/no-non-null-assertion": "off" },
  },
);
