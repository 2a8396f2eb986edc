import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

function project(name: string, include: string, timeout: number): TestProjectInlineConfiguration {
  return {
    test: {
      name,
      include: [include],
      setupFiles: ["e2e/support/vitest-setup.ts"],
      testTimeout: timeout,
      hookTimeout: timeout,
      expect: { poll: { timeout: timeout / 2 } },
    },
  };
}

export default defineConfig({
  test: {
    projects: [
      project("unit", "{shared,main,renderer,scripts}/**/*.test.ts", 30_000),
      project("cli", "e2e/cli/**/*.test.ts", 90_000),
      project("real", "e2e/real/**/*.test.ts", 180_000),
    ],
  },
});
