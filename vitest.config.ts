import { defineConfig } from "vitest/config";

// Tests start real tools, so the limits only catch hangs. Speed is measured by `npm run bench`.
const limits = { testTimeout: 120_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...limits,
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["**/node_modules/**", "test/e2e/**", "test/system/**"],
        },
      },
      {
        test: {
          ...limits,
          name: "e2e",
          include: ["test/e2e/**/*.test.ts"],
          globalSetup: "test/support/pack-once.ts",
        },
      },
      {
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
