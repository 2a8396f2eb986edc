import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type App, expect, test } from "#e2e/support/app.ts";
import { addAccount, BLOCK, REDIRECT, rule, useRules } from "#e2e/support/rules.ts";
import type { Sandbox } from "#e2e/support/sandbox.ts";
import { isAlive } from "#main/system/processes.ts";

const screen = (app: App) => app.page.locator(".xterm-rows");

async function enter(app: App, line: string) {
  await app.page.keyboard.insertText(line);
  await app.page.keyboard.press("Enter");
}

test("a new user's agent gets a real terminal, which outlives a reload", async ({
  box,
  launch,
}) => {
  box.signIn("claude", { session: 92 });
  await addAccount(box, "claude", { name: "work" });
  await useRules(box, rule("Spare", REDIRECT));
  box.fake("claude", { run: ["sh"] });
  const app = await launch();
  await app.goTo("Agents");
  await app.expectAccessible();
  await app.answerPathDialog(box.project);
  await app.press("Add project");
  await app.press("New agent");
  await app.choose("Effort", "high");
  await app.expectAccessible();
  await app.press("Save");
  await app.press("Start Claude");

  await expect(screen(app)).toContainText("fake claude as work");
  await expect(app.page.getByRole("tab", { selected: true })).toContainText("Claude (work)");
  await expect(app.page.getByRole("tabpanel")).toContainText('Rule "Spare"');
  expect(box.launches()).toMatchObject([
    { argv: expect.arrayContaining(["--effort", "high"]), tty: true, cwd: box.project },
  ]);
  expect(box.launches()[0]?.env.ELECTRON_RUN_AS_NODE).toBeUndefined();
  await app.expectAccessible();

  await test.step("resize", async () => {
    await enter(app, "wide=$(stty size | cut -d' ' -f2); echo measured $((1 + 1))");
    await expect(screen(app)).toContainText("measured 2");
    await app.resize(960, 600);
    await enter(
      app,
      "until [ $(stty size | cut -d' ' -f2) -lt $wide ]; do sleep 0.1; done; echo narrower $((1 + 1))",
    );
    await expect(screen(app)).toContainText("narrower 2");
  });

  await test.step("copy and paste", async () => {
    await enter(app, "clear; echo word$((6 * 7))");
    await expect(screen(app)).toContainText("word42");
    await app.page.locator(".xterm-screen").dblclick({ position: { x: 10, y: 8 } });
    await app.page.keyboard.press("Control+C");
    await expect
      .poll(() => app.electron.evaluate(async ({ clipboard }) => clipboard.readText()))
      .toBe("word42");
    await app.page.keyboard.insertText("echo pasted-");
    await app.page.keyboard.press("Control+Shift+V");
    await expect(screen(app)).toContainText("pasted-word42");
    await app.page.keyboard.press("Enter");
  });

  await test.step("a question to the terminal gets one answer", async () => {
    const ask = String.raw`stty -icanon -echo min 0 time 10; printf '\033[6n'; n=; while [ -z "$n" ]; do n=$(cat | tr -cd R); done`;
    await enter(app, `${ask}; stty sane; echo "answers <$n>"`);
    await expect(screen(app)).toContainText("answers <R>");
  });

  await test.step("a flood, then a reload", async () => {
    await enter(app, "seq 1000000; echo flood over $((1 + 1))");
    await expect(screen(app)).toContainText("flood over 2");
    await app.page.reload();
    await app.goTo("Agents");
    await expect(screen(app)).toContainText("flood over 2");
    await screen(app).click({ force: true });
    await app.page.keyboard.press("Shift+PageUp");
    await expect(screen(app)).toContainText("999960");
    await enter(app, "echo still $((1 + 1))");
    await expect(screen(app)).toContainText("still 2");
    expect(box.launches()).toHaveLength(1);
  });

  await test.step("leaving by keyboard, and closing", async () => {
    await app.page.keyboard.press("F6");
    await expect(app.page.getByRole("button", { name: "Close the terminal" })).toBeFocused();
    await app.page.keyboard.press("Enter");
    await app.press("End it");
    await expect(app.page.getByRole("tab")).toHaveCount(0);
    await expect.poll(() => isAlive(box.launches()[0]!.pid)).toBe(false);
  });
});

test("a blocked agent says so, a pinned one starts, and quitting asks first", async ({
  box,
  launch,
}) => {
  box.signIn("claude", { session: 92 });
  box.fake("claude", { waitFor: ["SIGHUP"] });
  await box.json(["agents", "save", "Free", "--provider", "claude"]);
  await box.json(["agents", "save", "Pinned", "--account", "claude:default"]);
  await useRules(box, rule("Stop", BLOCK));
  const app = await launch();
  await app.goTo("Agents");

  await app.press("Start Free");
  await expect(screen(app)).toContainText('Quota rule "Stop": launch blocked');
  await expect(app.page.getByRole("tab", { name: "Blocked Free" })).toBeVisible();
  await app.press("Close the terminal");
  await app.press("Start Pinned");
  await expect(screen(app)).toContainText("waiting");

  const own = box.terminal([...box.cli, "run", "--account", "claude:default", "--", "claude"]);
  await app.page.getByRole("tab", { name: "Overview" }).click();
  const outside = app.page.getByRole("group", { name: "In your own terminals" });
  await expect(outside.getByText(/process \d+/)).toHaveText([`~/project · process ${own.pid}`]);
  await own.waitFor("waiting");

  const question = await app.electron.evaluate(
    async ({ app: electron, dialog }) =>
      new Promise((asked) => {
        dialog.showMessageBox = async ({ detail }) => {
          asked(detail);
          return { response: 1 };
        };
        electron.quit();
      }),
  );
  expect(question).toBe("This ends 1 running agent.");
  const alive = () => box.launches().map(({ pid }) => isAlive(pid));
  expect(alive()).toEqual([true, true]);
  await app.close();
  await expect.poll(alive).toEqual([false, true]);
});

/** Pinned, so that no mover stands between it and the app's terminal. */
async function saveScriptAsAgent(box: Sandbox, script: string) {
  const { id } = box.signIn("claude");
  const program = join(box.clisDir, "claude");
  rmSync(program);
  writeFileSync(program, `#!/bin/sh\n[ -t 0 ] || exit 1\n${script}`, { mode: 0o755 });
  await box.json(["agents", "save", "Bot", "--provider", "claude", "--account", id]);
}

test("the last words of an agent that ends in a flood are shown", async ({ box, launch }) => {
  await saveScriptAsAgent(box, "seq 100000; echo farewell");
  const app = await launch();
  await app.goTo("Agents");

  // Losing them is a race.
  for (let round = 0; round < 5; round++) {
    await app.press("Start Bot");
    await expect(screen(app)).toContainText(/100000\s*farewell/);
    await expect(app.page.getByRole("tabpanel")).toContainText("Ended");
    await app.press("Close the terminal");
  }
});

test("Ctrl-C is the agent's to handle, and closing its tab hangs up on it", async ({
  box,
  launch,
}) => {
  await saveScriptAsAgent(
    box,
    `trap 'echo interrupted' INT; trap 'sleep 1; touch farewell; exit' HUP
     echo waiting; while :; do sleep 0.1; done`,
  );
  const app = await launch();
  await app.goTo("Agents");
  await app.press("Start Bot");
  await expect(screen(app)).toContainText("waiting");

  await app.page.keyboard.press("Control+c");
  await expect(screen(app)).toContainText("interrupted");
  await app.press("Close the terminal");
  await app.press("End it");
  await expect(app.page.getByRole("tab")).toHaveCount(0);
  expect(existsSync(join(box.project, "farewell"))).toBe(true);
});
