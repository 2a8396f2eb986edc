// The app as the Dock starts it, and what Electron does only on a Mac. That part is played by stubs.
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pick } from "es-toolkit";
import { expect, test } from "#e2e/support/app.ts";
import { Endpoint, setBudget, writeItems } from "#e2e/support/batches.ts";
import { writeFiles } from "#e2e/support/lived-in/files.ts";
import { livedIn } from "#e2e/support/lived-in/lived-in.ts";
import { HAS_OWN_MOUNTS } from "#e2e/support/mac-like.ts";
import { REPO } from "#e2e/support/paths.ts";
import { watchTray } from "#e2e/support/tray.ts";
import { addTrigger } from "#e2e/support/triggers.ts";
import { quote } from "#main/system/shell-words.ts";
import manifest from "../../package.json" with { type: "json" };

const FROM_LAUNCHD = ["HOME", "SHELL", "TMPDIR", "DISPLAY", "XAUTHORITY", "SPILLWAY_TEST_SYSTEM"];

/** Leaves the box's variables to the user's `.zshrc`, and Codex where only that file finds it. */
async function userOfTheDock(box, zshrc = "") {
  const machine = await livedIn(box, { user: "claude-and-codex", codex: { session: 42 } });
  const tools = join(box.home, "my tools");
  mkdirSync(tools);
  renameSync(join(box.clisDir, "codex"), join(tools, "codex"));

  const { PATH: _, ...variables } = box.env;
  const exports = Object.entries(variables).map(
    ([name, value]) => `export ${name}=${quote(value)}`,
  );
  const lines = [...exports, `PATH=${quote(tools)}:$PATH`, zshrc, ""];
  appendFileSync(join(box.home, ".zshrc"), lines.join("\n"));

  const bare = { ...pick(box.env, FROM_LAUNCHD), PATH: "/usr/bin:/bin:/usr/sbin:/sbin" };
  return { ...machine, dock: { env: bare, isBare: true } };
}

const cards = (app) => app.page.getByRole("log", { name: "Alerts" }).getByRole("article");

async function call(app, name, input) {
  const reply = await app.page.evaluate((args) => window.spillway.call(...args), [name, input]);
  expect(reply.error).toBeUndefined();
}

test("scans, terminals, triggers and batches get what a chatty .zshrc sets", async ({
  box,
  launch,
}) => {
  const zshrc = `echo Welcome; read "?Update? "; export MY_KEY=$'two\\nlines=2' {ANTHROPIC_API,BATCH}_KEY=made-up; echo read >> ~/reads`;
  box.trustStandIn();
  const { dock } = await userOfTheDock(box, zshrc);
  await addTrigger(box);
  const {
    triggers: [trigger],
  } = await box.json(["triggers", "list"]);
  await setBudget(box, 100_000);
  const app = await launch(dock);

  const given = readFileSync(`/proc/${app.electron.process().pid}/environ`, "utf8");
  expect(given).not.toMatch(/PROXY|my tools|\.nvm|TERM=/);
  await expect(app.badge("Codex")).toContainText("42%");

  await app.goTo("Agents");
  await app.press("Start Bot");
  await expect(app.page.locator(".xterm-rows")).toContainText("fake claude as default");
  await call(app, "triggers_run", { id: trigger.id });
  await expect.poll(() => box.launches()).toHaveLength(2);

  const endpoint = new Endpoint(box);
  await call(app, "batch_start", {
    job: "items",
    file: writeItems(box, 1),
    prompt: "{{text}}",
    out: join(box.project, "out.jsonl"),
    perItem: 900,
    target: { endpoint: endpoint.url, model: "small", keyEnv: "BATCH_KEY", budget: "free" },
  });
  await expect.poll(() => endpoint.requests[0]?.headers.authorization).toBe("Bearer made-up");

  const { HTTPS_PROXY } = box.env;
  for (const { env } of box.calls()) {
    expect(env).toMatchObject({ MY_KEY: "two\nlines=2", HTTPS_PROXY });
    expect(env.TMUX).toBeUndefined();
  }
  // The user's terminal would have the key too. Unattended work must not be billed to it.
  expect(box.launches().map(({ env }) => env.ANTHROPIC_API_KEY)).toEqual(["made-up", undefined]);
  expect(readFileSync(join(box.home, "reads"), "utf8")).toBe("read\n");
  const trusted = await app.electron.evaluate(async () =>
    process.getBuiltinModule("tls").getCACertificates().join(""),
  );
  expect(trusted.replaceAll(/\s/g, "")).toContain(box.standIn.certificate.replaceAll(/\s/g, ""));
});

test("a shell that hangs holds up no stored gauge, and is told of until mended", async ({
  box,
  launch,
}) => {
  const { dock } = await userOfTheDock(box);
  await box.json(["usage"]);
  appendFileSync(join(box.home, ".zshenv"), "echo $$ >> ~/shells; exec sleep 600\n");
  const app = await launch(dock);

  await expect(app.badge("Claude")).toContainText("20%");
  await expect(cards(app)).toHaveCount(0);
  await expect(cards(app)).toContainText("Your shell did not answer");
  const shells = readFileSync(join(box.home, "shells"), "utf8").trim().split("\n");
  await expect.poll(() => shells.filter((pid) => existsSync(`/proc/${pid}`))).toEqual([]);

  await app.close();
  rmSync(join(box.home, ".zshenv"));
  const mended = await launch(dock);
  await expect(mended.badge("Claude")).toContainText("20%");
  await expect(cards(mended)).toHaveCount(0);
});

test("a .zshrc that starts another shell leaves what .zprofile sets", async ({ box, launch }) => {
  const { dock } = await userOfTheDock(box, "exec fish");
  appendFileSync(join(box.home, ".zprofile"), 'PATH="$HOME/my tools:$PATH"\n');
  await expect((await launch(dock)).badge("Codex")).toContainText("42%");
});

test("the app follows a data folder that the shell names", async ({ box, launch }) => {
  const { dock } = await userOfTheDock(box, "export SPILLWAY_HOME=~/elsewhere");
  const env = { SPILLWAY_HOME: join(box.home, "elsewhere") };
  await box.json(["rules", "save", "--template", "another-provider"], { env });
  await expect((await launch(dock)).page.getByRole("button", { name: "1 rule" })).toBeVisible();
});

test("a notification that fails becomes a card, and shows in the menu bar", async ({
  box,
  launch,
}) => {
  const codex = box.signIn("codex", { session: 50 });
  const app = await launch();
  const tray = await watchTray(app);
  await expect(app.badge("Codex")).toContainText("50%");
  const channels = { card: false, desktop: true, phone: false };
  await call(app, "usage_alerts_set", {
    enabled: true,
    thresholds: [80],
    onReset: false,
    channels,
  });
  await app.electron.evaluate(async ({ BrowserWindow, Notification }) => {
    BrowserWindow.getFocusedWindow = () => null;
    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      setTimeout(() => this.emit("failed", {}, "UNErrorDomain error 1"));
    };
  });

  codex.set({ session: 81 });
  await box.json(["usage", "--refresh"]);
  await expect(cards(app)).toContainText("81%");
  await expect.poll(async () => (await tray.labels())[0]).toMatch(/81%/);

  await app.electron.evaluate(async (electron) => void electron.app.emit("browser-window-focus"));
  await expect.poll(async () => (await tray.labels())[0]).toMatch(/^Claude/);
});

test("start at login says that it waits for approval", async ({ launch }) => {
  const app = await launch();
  const item = await app.electron.evaluateHandle(async (electron) => {
    const state = { openAtLogin: false, status: "not-registered" };
    electron.app.getLoginItemSettings = () => state;
    electron.app.setLoginItemSettings = ({ openAtLogin }) =>
      (state.status = openAtLogin ? "requires-approval" : "not-registered");
    return state;
  });
  await app.goTo("Settings", "Appearance");
  const row = app.page.getByRole("group", { name: "Start at login" });
  await row.getByRole("switch").click();
  await expect(row).toContainText("until you allow it in System Settings");
  await expect(row.getByRole("switch")).toBeChecked();
  await app.expectAccessible();

  await item.evaluate(async (state) =>
    Object.assign(state, { openAtLogin: true, status: "enabled" }),
  );
  await app.page.reload();
  await app.goTo("Settings", "Appearance");
  await expect(row.getByRole("switch")).toBeChecked();
  await expect(row).not.toContainText("System Settings");
});

for (const place of ["AppTranslocation/1/d", "Volumes/Spillway"]) {
  test(`from ${place} it offers to move, and points no shim at itself`, async ({ box }) => {
    const isImage = place.startsWith("Volumes");
    test.skip(isImage && !HAS_OWN_MOUNTS, "A disk image is a mount.");
    const folder = join(box.root, place);
    writeFiles(folder, {
      "package.json": { main: "main.mjs" },
      "main.mjs": `import { app, dialog } from "electron";
        dialog.showMessageBox = async ({ message }) => (console.log(message), { response: 0 });
        app.moveToApplicationsFolder = () => (console.log("moved"), app.exit(), true);
        await import(${JSON.stringify(join(REPO, manifest.main))});`,
    });
    if (isImage) {
      await box.run(["mount", "--bind", "-o", "ro", folder, folder]);
      box.onDispose(() => box.run(["umount", "--lazy", folder]));
    }

    const electron = createRequire(import.meta.url)("electron");
    const { stdout } = await box.run([electron, folder, "--no-sandbox"]);
    expect(stdout).toBe("Move Spillway to Applications?\nmoved\n");
    expect(existsSync(join(box.spillwayHome, "shims"))).toBe(false);
  });
}
