import { defineConfig } from "vitest/config";

const setupFiles = ["tests/support/seed.ts"];

export default defineConfig({
  test: {
    // Most tests wait for a child process, so every core gets a worker.
    maxWorkers: "100%",
    projects: [
      {
        test: {
          name: "default",
          include: ["tests/**/*.test.ts"],
          exclude: ["tests/real/**"],
          setupFiles,
          testTimeout: 120_000,
        },
      },
      {
        test: {
          name: "real",
          include: ["tests/real/**/*.test.ts"],
          setupFiles,
          testTimeout: 900_000,
          hookTimeout: 900_000,
          fileParallelism: false,
        },
      },
    ],
  },
});
