import { readFileSync } from "node:fs";
import { join } from "node:path";
import { askClaudeForUsage, askCodexForUsage } from "#e2e/support/ask-cli.ts";
import { createSandbox } from "#e2e/support/sandbox.ts";
import { describe, expect, realTest as test } from "#e2e/support/test.ts";

const HEADLESS = { claude: ["claude", "-p", "hello"], codex: ["codex", "exec", "hello"] };

describe.for(["claude", "codex"] as const)("the real %s against the stand-in", (provider) => {
  test("answers from the account that the environment names", async ({ box }) => {
    const personal = box.signIn(provider);
    const work = box.signIn(provider, { name: "work", reply: (turn) => `${turn.model} at work` });

    const first = await box.run(HEADLESS[provider]);
    const second = await box.run(HEADLESS[provider], { env: work.env });

    expect(first).toMatchObject({ code: 0, stdout: `Reply from ${provider}:default\n` });
    expect(first.stderr).not.toContain("temporary dir");
    expect(second).toMatchObject({ code: 0, stdout: `${work.turns()[0]?.model} at work\n` });
    expect(personal.turns()).toMatchObject([{ prompt: expect.stringContaining("hello") }]);
    expect(box.standIn.refusedHosts).toEqual([]);
  });

  test("answers in a terminal", async ({ box }) => {
    box.signIn(provider);

    const screen = await box.terminal([provider, "hello"]).waitFor("Reply from");

    expect(screen).toContain(`Reply from ${provider}:default`);
  });

  test("holds a slow turn until it is released", async ({ box }) => {
    const account = box.signIn(provider, { turn: "slow" });
    const running = box.start(HEADLESS[provider]);
    await expect.poll(() => account.turns()).toHaveLength(1);
    expect(running.output()).not.toContain("Reply from");

    account.release();

    expect(await running.done).toMatchObject({ code: 0 });
  });
});

test.for([
  { provider: "claude", turn: "limit", code: 1, says: /hit your .*limit/ },
  { provider: "claude", turn: "throttle", code: 1, says: /not your usage limit/ },
  { provider: "claude", turn: "401", code: 1, says: /Failed to authenticate/ },
  { provider: "claude", turn: "500", code: 1, says: /API Error: 500/ },
  { provider: "claude", turn: "overloaded", code: 1, says: /529/ },
  { provider: "claude", turn: "truncate", code: 1, says: /output token/ },
  { provider: "claude", turn: "truncate-once", code: 0, says: /Reply from/ },
  { provider: "claude", turn: "cut", code: 1, says: /API Error/ },
  { provider: "codex", turn: "limit", code: 1, says: /hit your usage limit/ },
  { provider: "codex", turn: "overloaded", code: 1, says: /at capacity/ },
  { provider: "codex", turn: "truncate", code: 1, says: /max_output_tokens/ },
  { provider: "codex", turn: "cut", code: 1, says: /stream disconnected/ },
] as const)("$provider takes the outcome $turn for what it is", async (row, { box }) => {
  box.signIn(row.provider, { turn: row.turn });

  const { code, stdout, stderr } = await box.run(HEADLESS[row.provider]);

  expect(stdout + stderr).toMatch(row.says);
  expect(code).toBe(row.code);
});

test("both CLIs show that another model answered", async ({ box }) => {
  box.signIn("claude", { servedModel: "claude-haiku-5-5" });
  box.signIn("codex", { servedModel: "gpt-6-luna" });

  const claude = await box.run([...HEADLESS.claude, "--output-format", "stream-json", "--verbose"]);
  const codex = await box.run([...HEADLESS.codex, "--json"]);

  expect(claude.stdout).toContain('"model":"claude-haiku-5-5"');
  expect(codex.stdout).toMatch(/model rerouted: \S+ -> gpt-6-luna/);
});

describe("the fake CLIs report gauges as the real ones do", () => {
  const now = Date.now();
  const resets = { sessionResetsAt: now + 3_600_000, weeklyResetsAt: now + 86_400_000 };
  const cases = [
    { when: "default account", options: { session: 99, models: { Fable: 100 } } },
    { when: "second account", options: { name: "work", session: null, overage: true } },
    { when: "a fraction", options: { session: 89.9 } },
    { when: "spent", options: { session: 100 } },
    { when: "throttled", options: { usageStatus: 429 } },
    { when: "signed out", options: null },
  ];

  test.for(cases)("claude, $when", async ({ options }, { box, onTestFinished }) => {
    const fakeBox = await createSandbox({ clis: "fake" });
    onTestFinished(() => fakeBox.dispose());

    const [real, fake] = await Promise.all(
      [box, fakeBox].map(async (each) => {
        const account = options && each.signIn("claude", { ...resets, ...options });
        const reply = await askClaudeForUsage(each, account?.env);
        if (!account) return { reply };

        const config = join(account.env.CLAUDE_CONFIG_DIR ?? each.home, ".claude.json");
        const cache = JSON.parse(readFileSync(config, "utf8")).cachedUsageUtilization;
        return { reply, dated: typeof cache?.fetchedAtMs, owner: cache?.accountUuid };
      }),
    );

    expect(real).toMatchObject(fake!);
  });

  test.for(cases)("codex, $when", async ({ options }, { box, onTestFinished }) => {
    const fakeBox = await createSandbox({ clis: "fake" });
    onTestFinished(() => fakeBox.dispose());

    const [real, fake] = await Promise.all(
      [box, fakeBox].map(async (each) => {
        const account = options && each.signIn("codex", { ...resets, ...options });
        const { error, ...reply } = await askCodexForUsage(each, account?.env);
        return { ...reply, code: error?.code, why: error?.message.replace(each.standIn.url, "") };
      }),
    );

    expect(real).toMatchObject(fake!);
  });
});
