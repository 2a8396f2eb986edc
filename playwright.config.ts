import { defineConfig } from "@playwright/test";
// Every worker loads this file before its tests.
import "#e2e/support/isolate-on-load.ts";

export default defineConfig({
  testMatch: "**/*.spec.ts",
  workers: 1,
  retries: 0,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  projects: [
    { name: "window", testDir: "e2e/window" },
    { name: "real", testDir: "e2e/real" },
    { name: "package", testDir: "e2e/package" },
  ],
});
