import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

function project(
  name: string,
  include: string | string[],
  timeout: number,
  globalSetup: string[] = [],
): TestProjectInlineConfiguration {
  return {
    test: {
      name,
      include: [include].flat(),
      setupFiles: ["e2e/support/vitest-setup.ts"],
      globalSetup,
      tags: [
        { name: "mac-like", description: "A test of real CLIs that the Mac-like run repeats." },
      ],
      testTimeout: timeout,
      hookTimeout: timeout,
      expect: { poll: { timeout: timeout / 2 } },
    },
  };
}

/** `npm run test:mac-like` has tests of its own, and repeats these others and the tagged ones. */
const MAC_LIKE = [
  "e2e/mac-like/*.test.ts",
  "e2e/cli/{shims*,transparency,moves,second-account}.test.ts",
];

export default defineConfig({
  test: {
    projects: [
      project("unit", "{shared,main,renderer,scripts}/**/*.test.ts", 30_000),
      project("cli", "e2e/cli/**/*.test.ts", 90_000),
      project("real", "e2e/real/**/*.test.ts", 180_000),
      project("mac-like", MAC_LIKE, 90_000),
      ...["tarball", "git"].map((source) =>
        project(source, "e2e/package/npm.test.ts", 90_000, ["e2e/package/npm-installs.ts"]),
      ),
    ],
  },
});
