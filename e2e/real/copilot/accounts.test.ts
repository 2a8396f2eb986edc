import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { COPILOT_NOTE, copilotSettings } from "#e2e/support/lived-in/copilot-files.ts";
import { snapshot, writeFiles } from "#e2e/support/lived-in/files.ts";
import { livedIn } from "#e2e/support/lived-in/lived-in.ts";
import { addOurAccount, textOf, turnsOf } from "#e2e/support/moves.ts";
import { COPILOT_PACKAGES } from "#e2e/support/real-clis/copilot.ts";
import { addAccount, REDIRECT, rule, useRules, useShims } from "#e2e/support/rules.ts";
import { createSandbox } from "#e2e/support/sandbox.ts";
import { copilotToken } from "#e2e/support/sign-ins/copilot.ts";
import { expect, realTest as test } from "#e2e/support/test.ts";
import { toolResultIn } from "./turns.ts";

async function usageOf(box, env = {}) {
  const { accounts } = await box.json(["usage", "--refresh"], { env });
  return accounts.filter(({ provider }) => provider === "copilot");
}

test("a reading is the stored login's and fresh, and leaves nothing behind", async ({ box }) => {
  const own = box.signIn("copilot", { monthly: 42.7 });
  // As for a user, whose own launches have unpacked it there.
  delete box.env.COPILOT_PKG_CACHE_HOME;
  box.env.XDG_CACHE_HOME = join(box.home, "caches");
  writeFiles(box.home, { "caches/copilot/.keep": "" });
  symlinkSync(join(COPILOT_PACKAGES, "pkg"), join(box.home, "caches/copilot/pkg"));
  const program = join(box.home, "bin/copilot");
  const real = join(box.clisDir, "copilot");
  writeFiles(box.home, { "bin/.keep": "" });
  writeFileSync(
    program,
    `#!/bin/sh\necho $$ >> ${box.home}/pids\nexec ${real} "$@" 2>> ${box.home}/said\n`,
    { mode: 0o755 },
  );
  box.env.PATH = `${box.home}/bin:${box.env.PATH}`;
  // This fills the CLI's own cache, which would answer for an hour.
  await box.run(["copilot", "-p", "hello"]);
  const logs = readdirSync(join(own.dir, "logs"));
  own.set({ monthly: 61, overage: true });

  const [account] = await usageOf(box, { GH_TOKEN: copilotToken("stranger") });
  expect(account).toMatchObject({
    email: "default",
    gauges: [{ label: "Month", usedPercent: 61, allowance: { unit: "credits", limit: 1500 } }],
    overage: { unit: "credits", spent: 0 },
  });
  const { providers } = await box.json(["rules", "list"]);
  expect(providers.find(({ id }) => id === "copilot").models).toContainEqual(
    expect.objectContaining({ id: "claude-haiku-4.5", family: "haiku", efforts: [] }),
  );
  expect(box.standIn.account("copilot", "stranger").usageRequests()).toEqual([]);
  expect(own.turns()).toHaveLength(1);
  expect(readFileSync(join(box.home, "said"), "utf8")).not.toContain("extraction");
  expect(readdirSync(join(own.dir, "logs"))).toEqual(logs);
  for (const pid of readFileSync(join(box.home, "pids"), "utf8").trim().split("\n").slice(1))
    await expect.poll(() => box.run(["pgrep", "-g", pid])).toMatchObject({ stdout: "" });
});

test("the login of `gh` is no account's, whether Copilot's own is refused, unchecked or missing", async ({
  box,
}) => {
  const gh = `#!/bin/sh\necho ${copilotToken("of-gh")}\n`;
  writeFileSync(join(box.clisDir, "gh"), gh, { mode: 0o755 });
  box.signIn("copilot", { usageStatus: 401 });
  await addAccount(box, "copilot", { name: "outage", usageStatus: 503 });
  (await addAccount(box, "copilot", { name: "empty" })).signOut();

  const accounts = await usageOf(box);
  expect(box.standIn.account("copilot", "of-gh").usageRequests()).not.toEqual([]);
  expect(accounts.map(({ failure }) => failure.kind)).toEqual([
    "signed-out",
    "unreachable",
    "signed-out",
  ]);
  expect(accounts.slice(0, 2).flatMap(({ gauges }) => gauges)).toEqual([]);
  expect(JSON.stringify(accounts)).not.toContain("of-gh");
});

test("`accounts add` runs GitHub's own sign-in, and the first account keeps its login", async () => {
  const box = await createSandbox({ clis: "real", hosts: ["github.com"] });
  onTestFinished(() => box.dispose());
  const own = box.signIn("copilot");
  writeFiles(own.dir, { "settings.json": { storeTokenPlaintext: true } });
  box.standIn.account("copilot", "octo").set({ monthly: 7 });
  const device = { device_code: "d", user_code: "ABCD-1234", expires_in: 900, interval: 1 };
  box.standIn.route("POST", "/login/device/code", ({ send }) =>
    send(200, { ...device, verification_uri: "https://github.com/login/device" }),
  );
  box.standIn.route("POST", "/login/oauth/access_token", ({ send }) =>
    send(200, { access_token: copilotToken("octo"), token_type: "bearer", scope: "read:user" }),
  );

  // Over SSH it shows a code, and opens no browser.
  box.env.SSH_CONNECTION = "made up";
  const terminal = box.terminal([...box.cli, "accounts", "add", "copilot", "work"]);
  await terminal.waitFor("ABCD-1234", 60_000);
  expect((await terminal.done).code, terminal.screen()).toBe(0);
  const accounts = await usageOf(box);
  expect(accounts.map(({ email, gauges }) => [email, gauges[0].usedPercent])).toEqual([
    ["default", 30],
    ["octo", 7],
  ]);
});

test("a redirect keeps the conversation, the settings, the notes and the servers, and each account's tokens are counted", async ({
  box,
}) => {
  const { marks } = await livedIn(box, { user: "one-claude" });
  const own = box.signIn("copilot", { monthly: 95 });
  const files = copilotSettings(box.home);
  writeFiles(box.home, files);
  const changed = snapshot(Object.keys(files).map((name) => join(box.home, name)));
  const tokens = { input: 7007, cacheWrite: 0, cacheRead: 50_003, output: 907 };
  const spare = await addOurAccount(box, "copilot", { name: "spare", tokens });
  await useShims(box);
  await box.run(["copilot", "-p", "remember-the-heron"]);
  await useRules(box, rule("spare", REDIRECT, { provider: "copilot" }));
  spare.set({ toolCall: { name: "tickets-look_up", input: {} } });

  const { stdout, stderr } = await box.shell("copilot --continue --allow-tool tickets -sp again");
  expect(stdout.trim()).toBe(`Reply from ${spare.id}`);
  expect(stderr).not.toContain("without");
  expect(turnsOf(spare)[0].model).toBe("claude-opus-4.8");
  expect(textOf(turnsOf(spare)[0])).toMatch(new RegExp(`${COPILOT_NOTE}.*the-heron.*again`));
  expect([toolResultIn(spare), marks().at(-1)]).toEqual(["Answer from tickets", "tickets called"]);
  expect(changed()).toEqual([]);
  expect((await box.spillway(["doctor"])).stdout).not.toMatch(/^(warning|problem) +copilot/im);

  const spent = async () => (await box.json(["spend", "--by", "account"])).rows;
  const outputOf = async ({ id }) => (await spent()).find(({ key }) => key === id)?.tokens;
  await expect.poll(() => outputOf(spare)).toMatchObject({ input: 14_014, output: 1814 });
  expect(await outputOf(own)).toEqual({ input: 100, cacheWrite: 0, cacheRead: 3000, output: 40 });
});

test("a headless run that hits the limit goes on in a directory of the user's own, with one answer", async ({
  box,
}) => {
  const own = box.signIn("copilot", { turn: "limit" });
  await addAccount(box, "copilot", { name: "paying", monthly: 100, overage: true });
  const spare = await addAccount(box, "copilot", { name: "spare", monthly: 80 });
  const moving = rule("on", { kind: "switch-running" }, { provider: "copilot", percent: 99 });
  await useRules(box, moving);
  await useShims(box);

  const { code, stdout } = await box.shell("echo the-task | copilot --output-format json");
  const events = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(code).toBe(0);
  expect(
    events.filter(({ type }) => /result$|^session.error/.test(type) && !type.startsWith("model")),
  ).toMatchObject([{ exitCode: 0 }]);
  expect(textOf(turnsOf(spare)[0])).toMatch(/the-task.*Continue/);
  expect(own.turns()).toHaveLength(1);
  expect(box.standIn.account("copilot", "paying").turns()).toEqual([]);
});

test("Spillway's tools are added by the CLI, called by its agent, and removed", async ({ box }) => {
  const toolCall = { name: "spillway-usage_overview", input: {} };
  const own = box.signIn("copilot", { monthly: 42, toolCall });
  await box.json(["usage"]);
  expect(await box.json(["mcp", "add", "copilot"])).toMatchObject({ state: "on" });

  await box.run(["copilot", "--allow-tool=spillway", "-p", "go"]);
  expect(toolResultIn(own)).toMatch(/usedPercent\\?":42/);
  expect(await box.json(["mcp", "remove", "copilot"])).toMatchObject({ state: "off" });
});
