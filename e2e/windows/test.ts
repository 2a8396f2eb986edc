import { copyFileSync, existsSync, linkSync, mkdirSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { test as base } from "@playwright/test";
import { attempt } from "es-toolkit";
import { REPO, SYSTEM_PATH } from "#e2e/support/paths.ts";
import { createSandbox, type Sandbox } from "#e2e/support/sandbox.ts";

export { expect } from "@playwright/test";

/** No one code page has both letters, and cmd gives each of the signs a meaning. */
const AWKWARD_NAME = "José 李 & (100%) ^!";

export const UNDER_WINE = existsSync(join(SYSTEM_PATH[0], "winecfg.exe"));
/** For a test that goes through cmd. Wine's, unlike that of Windows, expands a value's % again. */
export const NAME_FOR_CMD = UNDER_WINE ? AWKWARD_NAME.replace("%", "") : AWKWARD_NAME;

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
    const preload = join(REPO, "e2e/windows/no-keep-alive.cjs");
    if (UNDER_WINE) box.env.NODE_OPTIONS = `--require ${JSON.stringify(preload)}`;
    await use(box);
    await box.dispose();
  },
});

/** Puts Node and the command in the user's own folder, where installers put them. Returns that folder. */
export async function installInHome(box: Sandbox): Promise<string> {
  const folder = join(box.home, "programs");
  const [node, original] = [join(folder, "node.exe"), box.cli[0]];
  mkdirSync(folder);
  if (attempt(() => linkSync(original, node))[0]) copyFileSync(original, node);
  for (const part of INSTALLED) await cp(join(REPO, part), join(folder, part), { recursive: true });
  box.cli.splice(0, 2, node, join(folder, "out/cli/spillway.cjs"));
  return folder;
}

export async function turnShimsOn(box: Sandbox): Promise<void> {
  await box.json(["shims", "install", "--edit-shell"]);
}
