import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "#e2e/support/app.ts";
import { BLOCK, rule, useRules } from "#e2e/support/rules.ts";
import { watchTray } from "#e2e/support/tray.ts";

test("with the window closed, the tray shows the gauges and pauses the rules", async ({
  box,
  launch,
}) => {
  const claude = box.signIn("claude", { session: 42 });
  await useRules(box, rule("Stop", BLOCK));
  const app = await launch();
  const tray = await watchTray(app);
  await expect(app.badge("Claude")).toContainText("42%");
  const window = await app.nativeWindow();
  await window.evaluate(async (it) => it.close());

  claude.set({ session: 93 });
  await box.json(["usage", "--refresh"]);
  await expect.poll(tray.labels).toContain("Claude:  Session 93%  ·  Week 20%");

  await tray.click("Pause rules for an hour");
  await expect.poll(tray.labels).toContain("Resume rules");
  expect(await box.json(["explain", "--", "claude"])).toMatchObject({ outcome: "unchanged" });

  await tray.click("Claude:  Session 93%  ·  Week 20%");
  await expect(app.dialog("Usage")).toContainText("93% used");
  expect(await window.evaluate(async (it) => it.isVisible())).toBe(true);
});

test("started at login it reads gauges with no window, until it is started again", async ({
  box,
  launch,
}) => {
  test.skip(process.platform !== "linux", "Elsewhere the login item is not a file of the sandbox.");
  const app = await launch();
  await app.goTo("Settings", "Appearance");
  const atLogin = app.page.getByRole("switch", { name: "Start at login" });
  await atLogin.click();
  await expect(atLogin).toBeChecked();
  await app.close();

  const claude = box.signIn("claude");
  const entry = readFileSync(join(box.home, ".config/autostart/spillway.desktop"), "utf8");
  const command = [...entry.matchAll(/"(.+?)"/g)].map(([, word]) => word!);
  const hidden = box.start([...command, "--no-sandbox", "--remote-debugging-port=0"]);
  const [, host] = /ws:\/\/(\S+?)\//.exec(await hidden.waitFor(/ws:\S+\s/))!;
  const windows = async () => (await fetch(`http://${host}/json`)).json();

  await expect.poll(() => claude.usageRequests()).toHaveLength(1);
  expect(await windows()).toEqual([]);

  await box.run([...command.slice(0, -1), "--no-sandbox"]);
  await expect.poll(windows).toMatchObject([{ title: "Spillway" }]);
});

test("the login item follows an app that was moved, and keeps the desktop's own lines", async ({
  box,
  launch,
}) => {
  test.skip(process.platform !== "linux", "Elsewhere the login item is not a file of the sandbox.");
  const file = join(box.home, ".config/autostart/spillway.desktop");
  const entryOf = (program: string, args: string) =>
    `[Desktop Entry]\nTryExec=${program}\nExec="${program}" ${args}\nHidden=true\n`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, entryOf(join(box.root, "gone"), '"--hidden"'));

  const { electron } = await launch();
  const [program, folder] = await electron.evaluate(async ({ app }) => [
    process.execPath,
    app.getAppPath(),
  ]);
  await expect
    .poll(() => readFileSync(file, "utf8"))
    .toBe(entryOf(program, `"${folder}" "--hidden"`));
});
