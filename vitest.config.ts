import { defineConfig } from "vitest/config";

// Tests start real tools, so the limits only catch hangs. Speed is measured by `npm run bench`.
const limits = { testTimeout: 120_000, hookTimeout: 180_000 };

export default defineConfig({
  // The stock hooks import the package by its name, as anyone's do. Tests take that from the sources.
  resolve: {
    alias: [
      { find: /^hookpack$/, replacement: `${import.meta.dirname}/hooks/lib/api/index.ts` },
      { find: /^hookpack\/([\w/]+)$/, replacement: `${import.meta.dirname}/hooks/lib/$1/index.ts` },
    ],
  },
  test: {
    // Most of a test's time is spent waiting for a process, so no core need be kept free.
    maxWorkers: "100%",
    projects: [
      {
        extends: true,
        test: {
          ...limits,
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["**/node_modules/**", "test/e2e/**", "test/system/**"],
        },
      },
      {
        extends: true,
        test: {
          ...limits,
          name: "e2e",
          include: ["test/e2e/**/*.test.ts"],
          exclude: ["**/node_modules/**", "test/e2e/mod.test.ts"],
          globalSetup: "test/support/pack-once.ts",
        },
      },
      {
        extends: true,
        test: {
          ...limits,
          name: "e2e-mod",
          include: ["test/e2e/**/*.test.ts"],
          // Only Claude Code has mods.
          exclude: ["**/node_modules/**", "test/e2e/{copilot,codex,gemini,cursor}*.test.ts"],
          env: { HOOKPACK_TEST_WAY: "mod" },
          globalSetup: "test/support/pack-once.ts",
        },
      },
      {
        extends: true,
        test: {
          ...limits,
          name: "system",
          include: ["test/system/**/*.test.ts"],
          globalSetup: "test/support/pack-once.ts",
        },
      },
    ],
  },
});
