import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

function project(
  name: string,
  include: string,
  timeout: number,
  globalSetup: string[] = [],
): TestProjectInlineConfiguration {
  return {
    test: {
      name,
      include: [include],
      setupFiles: ["e2e/support/vitest-setup.ts"],
      globalSetup,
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
      ...["tarball", "git"].map((source) =>
        project(source, "e2e/package/npm.test.ts", 90_000, ["e2e/package/npm-installs.ts"]),
      ),
    ],
  },
});
