import { defineConfig } from "@playwright/test";
// Every worker loads this file before its tests.
import "#e2e/support/isolate-on-load.ts";

const displays = process.env.SPILLWAY_TEST_DISPLAYS?.split(" ");
if (displays) process.env.DISPLAY = displays[Number(process.env.TEST_PARALLEL_INDEX ?? 0)];

export default defineConfig({
  testMatch: "**/*.spec.ts",
  workers: displays?.length ?? 1,
  retries: 0,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  projects: [
    { name: "window", testDir: "e2e/window" },
    { name: "real", testDir: "e2e/real" },
    { name: "windows", testDir: "e2e/windows" },
    {
      name: "mac-like",
      testDir: "e2e",
      testMatch: ["mac-like/*.spec.ts", "{window,real}/terminals.spec.ts"],
    },
    { name: "package", testDir: "e2e/package" },
  ],
});
