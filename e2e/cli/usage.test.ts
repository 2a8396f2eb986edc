import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { addAccount, BLOCK, rule, useRules } from "#e2e/support/rules.ts";
import { expect, test, testWithoutClis } from "#e2e/support/test.ts";
import { isAlive } from "#main/system/processes.ts";

const byId = ({ accounts }) => Object.fromEntries(accounts.map((account) => [account.id, account]));

test("default accounts are found by themselves, and read through their CLIs", async ({ box }) => {
  const claude = box.signIn("claude", {
    session: 98.6,
    weekly: 34,
    models: { Fable: 56 },
    overage: true,
  });
  box.signIn("codex", { session: 7, weekly: null });

  const accounts = byId(await box.json(["usage"]));
  expect(accounts["claude:default"]).toMatchObject({
    provider: "claude",
    label: "Personal",
    status: "ok",
    email: claude.email,
    gauges: [
      {
        window: "session",
        pool: null,
        usedPercent: 98.6,
        resetsAt: new Date(claude.state.sessionResetsAt).toISOString(),
      },
      { window: "weekly", pool: null, usedPercent: 34 },
      { window: "weekly", pool: "fable", usedPercent: 56 },
    ],
  });
  expect(accounts["codex:default"].gauges).toMatchObject([{ window: "session", usedPercent: 7 }]);

  expect((await box.spillway(["usage"])).stdout).toMatch(
    /Session +█{19}░ +98% used +resets in[^]*Paid overage is on/,
  );
  expect((await box.spillway(["usage", "--format", "line"])).stdout).toBe(
    "Claude 98% · Codex 7%\n",
  );
  expect(claude.usageRequests()).toHaveLength(1);
});

testWithoutClis(
  "with no CLI there is nothing to show, and doctor says what to do",
  async ({ box }) => {
    expect(await box.json(["usage"])).toEqual({ accounts: [] });
    expect(await box.spillway(["doctor"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("add its folder to PATH"),
    });
  },
);

test("a CLI that has never run is signed out, and is not made to set itself up", async ({
  box,
}) => {
  expect(byId(await box.json(["usage"]))["claude:default"]).toMatchObject({
    status: "signed-out",
    gauges: [],
  });
  expect([box.calls(), existsSync(join(box.home, ".claude"))]).toEqual([[], false]);
});

test.for(["claude", "codex"])(
  "%s's 429 with Retry-After 0 backs off, and the last reading is held",
  async (provider, { box }) => {
    const account = box.signIn(provider, { session: 40 });
    await box.json(["usage"]);
    account.set({ usageStatus: 429, usageHeaders: { "retry-after": "0" } });
    await box.json(["usage", "--refresh"]);

    const held = byId(await box.json(["usage", "--refresh"]))[account.id];
    expect(held).toMatchObject({
      status: "stale",
      failure: { kind: "throttled" },
      backOffUntil: expect.any(String),
    });
    expect([held.gauges[0].usedPercent, account.usageRequests().length]).toEqual([40, 2]);
  },
);

test.for(["garbage", "crash"])(
  "a CLI that answers with %s is a named failure",
  async (usage, { box }) => {
    box.signIn("claude");
    box.fake("claude", { usage });
    expect(byId(await box.json(["usage"]))["claude:default"]).toMatchObject({
      status: "no-reading",
      gauges: [],
      failure: { kind: "unreadable" },
    });
  },
);

test("a hung CLI delays no other, and is ended", async ({ box }) => {
  box.signIn("claude");
  box.signIn("codex", { session: 7 });
  box.fake("claude", { usage: "hang" });

  const hung = box.start([...box.cli, "usage", "--json"]);
  const stored = () =>
    box.json(["rules", "list"]).then(({ providers }) => providers[1].models.length);
  await expect.poll(stored).toBeGreaterThan(0);
  expect(hung.output()).toBe("");

  expect(byId(JSON.parse((await hung.done).stdout))["claude:default"].failure.kind).toBe(
    "timed-out",
  );
  expect(box.calls().filter(({ pid }) => isAlive(pid))).toEqual([]);
});

test("a block holds through a sign-out, and lifts when the week resets early", async ({ box }) => {
  const claude = box.signIn("claude", { weekly: 100 });
  const outcome = async () => (await box.json(["explain", "--", "claude"])).outcome;
  await useRules(box, rule("stop", BLOCK));

  claude.signOut();
  expect(byId(await box.json(["usage", "--refresh"]))[claude.id].status).toBe("signed-out");
  expect(await outcome()).toBe("blocked");

  box.signIn("claude", { weekly: 0 });
  await box.json(["usage"]);
  expect(await outcome()).toBe("unchanged");
});

test("one e-mail address in two workspaces is two accounts", async ({ box }) => {
  box.signIn("claude", { email: "me@example.com", session: 99 });
  await addAccount(box, "claude", { name: "team", email: "me@example.com", session: 1 });

  const accounts = byId(await box.json(["usage"]));
  expect(["claude:default", "claude:team"].map((id) => accounts[id].gauges[0].usedPercent)).toEqual(
    [99, 1],
  );
  expect((await box.spillway(["doctor"])).stdout).not.toContain("same subscription");
});

test("a scan uses the account's own sign-in, whatever the shell exports", async ({ box }) => {
  box.signIn("claude");
  const other = box.signIn("claude", { name: "other" });
  await box.json(["usage"], {
    env: { ...other.env, ANTHROPIC_API_KEY: "key", CLAUDE_CODE_OAUTH_TOKEN: "token" },
  });

  const { account, env } = box.calls().find(({ kind }) => kind === "usage");
  expect([
    account,
    env.CLAUDE_CONFIG_DIR,
    env.ANTHROPIC_API_KEY,
    env.CLAUDE_CODE_OAUTH_TOKEN,
  ]).toEqual(["default", undefined, undefined, undefined]);
});

test("a new account gets a directory that shares the settings, and keeps it when removed", async ({
  box,
}) => {
  const { dir } = box.signIn("claude");
  await box.shell(`echo '{"permissions":{"deny":["Bash"]}}' > "${dir}/settings.json"`);

  const { account } = await box.json(["accounts", "add", "claude", "Day Job"]);
  expect(account.id).toBe("claude:day-job");
  expect(readFileSync(join(account.directory, "settings.json"), "utf8")).toContain("Bash");
  expect(byId(await box.json(["accounts", "list"]))[account.id].status).toBe("ok");

  await box.shell(`echo 'Written later' > "${dir}/CLAUDE.md"`);
  await box.json(["usage", "--refresh"]);
  expect(readFileSync(join(account.directory, "CLAUDE.md"), "utf8")).toBe("Written later\n");

  await box.spillway(["accounts", "sign-in", account.id, "--", "--sso"]);
  expect(box.calls().map(({ argv }) => argv)).toContainEqual(["auth", "login", "--sso"]);

  await box.json(["accounts", "remove", account.id]);
  expect(Object.keys(byId(await box.json(["accounts", "list"])))).not.toContain(account.id);
  expect(existsSync(join(account.directory, ".credentials.json"))).toBe(true);
});

test.for([
  [["add", "aider", "x"], "cannot be watched"],
  [["add", "claude", "default"], "already an account"],
  [["add", "claude", "../.."], "letter or a digit"],
  [["add", "claude", "x", "--dir", "/no/such/folder"], "is not a directory"],
  [["add", "claude", "x", "--dir", "~/.claude/"], 'already the account "claude:default"'],
  [["remove", "claude:nobody"], "No account has the id"],
  [["remove", "default"], "there is: claude:default, codex:default"],
  [["lst"], "unknown command 'lst' (use list, add,"],
])("accounts %j is refused", async ([args, message], { box }) => {
  box.signIn("claude");
  expect(await box.spillway(["accounts"].concat(args))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test("with a bare PATH, a CLI is found where a terminal last saw it", async ({ box }) => {
  box.signIn("claude");
  const cron = { env: { PATH: "/usr/bin:/bin" } };
  expect(await box.spillway(["run", "--", "claude"], cron)).toMatchObject({
    code: 127,
    stderr: expect.stringContaining("in a crontab: PATH="),
  });

  await box.json(["usage"]);
  expect((await box.spillway(["run", "--", "claude"], cron)).stdout).toContain("fake claude");

  rmSync(join(box.clisDir, "claude"));
  expect(byId(await box.json(["usage", "--refresh"]))["claude:default"].failure.kind).toBe(
    "not-installed",
  );
});
