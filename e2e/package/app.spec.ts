import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { delimiter, join } from "node:path";
import { type App, test as base, expect } from "#e2e/support/app.ts";
import { REPO } from "#e2e/support/paths.ts";
import { BLOCK, rule, useRules } from "#e2e/support/rules.ts";
import type { Sandbox } from "#e2e/support/sandbox.ts";
import { mainJob } from "#e2e/window/main-job.ts";
import { FEATURES } from "./features.ts";
import { appCommand, openAndEnd, useCommand } from "./installed.ts";

interface Installed {
  folder: string;
  start(args?: string[]): Promise<App>;
}

const test = base.extend<{ installed: Installed }>({
  installed: async ({ box, launch }, use) => {
    hideNode(box);
    useCommand(box, appCommand(box));
    const installed: Installed = {
      folder: join(box.home, "Ann's apps/Spillway"),
      start: (args) => launch({ args, executablePath: join(installed.folder, "spillway-app") }),
    };
    cpSync(join(REPO, "dist/linux-unpacked"), installed.folder, { recursive: true });
    await use(installed);
  },
});

/** Leaves the system's programs on PATH, but for Node. */
function hideNode(box: Sandbox): void {
  const system = join(box.root, "system");
  mkdirSync(system);
  for (const name of readdirSync("/usr/bin").filter((program) => !program.startsWith("node"))) {
    symlinkSync(join("/usr/bin", name), join(system, name));
  }
  box.env.PATH = [box.clisDir, system].join(delimiter);

  // Past PATH, Spillway looks here before /usr/local/bin, where this machine may have a Node.
  mkdirSync(join(box.home, "bin"));
  symlinkSync("/bin/false", join(box.home, "bin/node"));
}

/** Leaves the app closed, its shims on, and a rule that blocks Claude. */
async function blockClaude(box: Sandbox, installed: Installed): Promise<void> {
  box.signIn("claude", { session: 99 });
  const app = await installed.start();
  await app.press("Turn on: Apply rules in my own terminal");
  await expect(app.page.getByRole("button", { name: "Remove shims" })).toBeVisible();
  await app.close();
  await useRules(box, rule("stop", BLOCK));
}

const typeClaude = (box: Sandbox) => box.shell(". ~/.profile && claude -p hello");

test("the main job runs through the app's own shims, with no Node", async ({ box, installed }) => {
  const { typed } = await mainJob(box, () => installed.start());

  expect(typed.stdout).toBe("fake codex as default\n");
  expect(box.launches()[0]?.env).not.toHaveProperty("ELECTRON_RUN_AS_NODE");
  expect(await box.shell("command -v node")).toMatchObject({ stdout: "" });
  const { stdout } = await box.shell(". ~/.profile && spillway activity");
  expect(stdout).toContain("Claude → Codex");
});

test("its shims run on the user's Node while there is one", async ({ box, installed }) => {
  const node = join(box.clisDir, "node");
  symlinkSync(process.env.SPILLWAY_TEST_NODE ?? process.execPath, node);
  await blockClaude(box, installed);
  rmSync(join(installed.folder, "spillway-app"));

  expect(await typeClaude(box)).toMatchObject({ code: 75 });
});

test("cron can call its command and its shims, with no variable set", async ({
  box,
  installed,
}) => {
  await blockClaude(box, installed);
  const cron = { env: { PATH: join(box.root, "system"), SPILLWAY_HOME: undefined } };

  expect(await box.spillway(["run", "--", "claude", "-p", "hi"], cron)).toMatchObject({ code: 75 });
  expect(await box.run([join(box.spillwayHome, "shims/claude")], cron)).toMatchObject({ code: 75 });
});

test("a moved app leaves `claude` working, and mends its shims", async ({ box, installed }) => {
  await blockClaude(box, installed);
  const moved = join(box.home, "elsewhere");
  renameSync(installed.folder, moved);
  installed.folder = moved;

  expect(await typeClaude(box)).toMatchObject({
    code: 0,
    stdout: "fake claude as default\n",
    stderr: expect.stringContaining("without quota rules"),
  });
  expect(await box.spillway(["usage"])).toMatchObject({
    code: 127,
    stderr: expect.stringContaining("moved or removed"),
  });

  const app = await installed.start();
  await expect(app.badge("Claude")).toContainText("99%");
  await app.close();

  expect(await typeClaude(box)).toMatchObject({ code: 75 });
  expect(await box.spillway(["usage"])).toMatchObject({ code: 0 });
});

test("starting the app writes no shim unasked", async ({ box, installed }) => {
  box.signIn("claude", { session: 42 });
  const app = await installed.start();
  await expect(app.badge("Claude")).toContainText("42%");

  expect(readdirSync(join(box.spillwayHome, "shims"))).toEqual(["spillway"]);
  expect(existsSync(join(box.home, ".profile"))).toBe(false);
});

test("a removed app leaves `claude` working", async ({ box, installed }) => {
  await blockClaude(box, installed);
  rmSync(installed.folder, { recursive: true });
  const works = { code: 0, stdout: "fake claude as default\n" };
  expect(await typeClaude(box)).toMatchObject(works);

  rmSync(box.spillwayHome, { recursive: true });
  expect(await typeClaude(box)).toMatchObject({ ...works, stderr: "" });
});

test("`spillway open` starts the app", async ({ box, installed }) => {
  const app = await installed.start();
  await expect.poll(() => existsSync(appCommand(box))).toBe(true);
  await app.close();
  box.signIn("claude");

  await openAndEnd(box);
});

test("its agents get a terminal", async ({ box, installed }) => {
  box.signIn("claude");
  const app = await installed.start();
  await app.goTo("Agents");
  await app.answerPathDialog(box.project);
  await app.press("Add project");
  await app.press("New agent");
  await app.press("Save");
  await app.press("Start Claude");

  await expect(app.page.locator(".xterm-rows")).toContainText("fake claude as default");
  expect(box.launches()).toMatchObject([{ tty: true }]);
});

test("its demo works", async ({ installed }) => {
  const app = await installed.start(["--demo"]);

  await expect(app.badge("Claude")).toContainText(/9\d%/);
});

for (const [name, check] of Object.entries(FEATURES)) {
  test(`its command ${name}`, async ({ box, installed }) => {
    box.signIn("claude", { session: 42 });
    const app = await installed.start();
    await expect(app.badge("Claude")).toContainText("42%");
    await app.close();

    await check(box);
  });
}
