import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { inject, onTestFinished } from "vitest";
import { REPO } from "#e2e/support/paths.ts";
import { rule, TO_CODEX, useRules, useShims } from "#e2e/support/rules.ts";
import { test as base, describe, expect } from "#e2e/support/test.ts";
import { FEATURES } from "./features.ts";
import { openAndEnd, useCommand } from "./installed.ts";

const INSTALLS = inject("installs").map((install) => [install.title, install] as const);

describe.each(INSTALLS)("%s", (_, { command, nodeFolder, modules }) => {
  const test = base.extend({
    box: async ({ box }, use) => {
      box.env.PATH = [nodeFolder, box.env.PATH].join(delimiter);
      useCommand(box, command);
      box.signIn("claude", { session: 42 });
      await use(box);
    },
  });

  test("its shims send a launch to Codex", async ({ box }) => {
    box.signIn("codex");
    await useRules(box, rule("overflow", TO_CODEX, { percent: 40 }));
    await useShims(box);

    expect(await box.shell("claude -p hello")).toMatchObject({
      code: 0,
      stdout: "fake codex as default\n",
    });
  });

  test.for(Object.entries(FEATURES))("it %s", ([, check], { box }) => check(box));

  test.for([
    { lacks: "Electron", env: {}, advice: "npm install --global electron@" },
    { lacks: "a display", env: { DISPLAY: undefined }, advice: "spillway serve" },
  ])("`open` without $lacks says in one line what to do", async ({ env, advice }, { box }) => {
    const { code, stderr } = await box.spillway(["open"], { env });

    expect(code).toBe(1);
    expect(stderr.trimEnd().split("\n")).toEqual([expect.stringContaining(advice)]);
  });

  test("`open` starts the app once Electron is installed beside it", async ({ box }) => {
    symlinkSync(join(REPO, "node_modules/electron"), join(modules, "electron"));
    onTestFinished(() => rmSync(join(modules, "electron")));

    await openAndEnd(box);
  });

  test("`open` does not pass off an Electron that cannot start as success", async ({ box }) => {
    const electron = join(modules, "electron.js");
    writeFileSync(electron, 'module.exports = "/bin/false";');
    onTestFinished(() => rmSync(electron));

    expect(await box.spillway(["open"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("To see why, run: /bin/false"),
    });
  });
});
