import { copyFileSync, cpSync, linkSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { test as base } from "@playwright/test";
import { attempt } from "es-toolkit";
import { REPO } from "#e2e/support/paths.ts";
import { createSandbox, type Sandbox } from "#e2e/support/sandbox.ts";

export { expect } from "@playwright/test";

/** No one code page has both letters, and cmd gives each of the signs a meaning. */
const AWKWARD_NAME = "José 李 & (100%) ^!";

const SQLITE = "node_modules/@photostructure/sqlite";
const INSTALLED = [
  "out/cli",
  "node_modules/node-gyp-build",
  `${SQLITE}/package.json`,
  `${SQLITE}/dist`,
  `${SQLITE}/prebuilds/win32-${process.arch}`,
];

/** A box whose every path holds the user's name. */
export const test = base.extend<{ userName: string; box: Sandbox }>({
  userName: [AWKWARD_NAME, { option: true }],

  box: async ({ userName }, use) => {
    const box = await createSandbox({ userName });
    await use(box);
    await box.dispose();
  },
});

/** Puts Node and the command in the user's own folder, where installers put them. Returns that folder. */
export function installInHome(box: Sandbox): string {
  const folder = join(box.home, "programs");
  const [node, original] = [join(folder, "node.exe"), box.cli[0]];
  mkdirSync(folder);
  if (attempt(() => linkSync(original, node))[0]) copyFileSync(original, node);
  for (const part of INSTALLED) cpSync(join(REPO, part), join(folder, part), { recursive: true });
  box.cli.splice(0, 2, node, join(folder, "out/cli/spillway.cjs"));
  return folder;
}
