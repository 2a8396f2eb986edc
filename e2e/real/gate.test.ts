import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { send } from "#e2e/support/moves.ts";
import { addAccount, REDIRECT, rule, TO_CODEX, useRules, useShims } from "#e2e/support/rules.ts";
import { expect, realTest as test } from "#e2e/support/test.ts";
import { quote } from "#main/system/shell-words.ts";

async function fullWith(box, from, action) {
  const accounts = { claude: box.signIn("claude"), codex: box.signIn("codex") };
  accounts[from].set({ session: 99 });
  await useRules(box, rule("Overflow", action, { provider: from }));
  await useShims(box);
  return accounts;
}

test("both CLIs give their gauges and models, with no turn and no change to a sign-in", async ({
  box,
}) => {
  const claude = box.signIn("claude", { session: 1, models: { Fable: 56 } });
  const codex = box.signIn("codex", { weekly: 34 });
  const signIns = () =>
    [
      join(claude.dir, ".credentials.json"),
      join(codex.dir, "auth.json"),
      join(codex.dir, "config.toml"),
    ].map((file) => readFileSync(file, "utf8"));
  const before = signIns();

  const { accounts } = await box.json(["usage"]);
  expect(accounts.map(({ gauges }) => gauges.map(({ usedPercent }) => usedPercent))).toEqual([
    [1, 20, 56],
    [10, 34],
  ]);
  const { providers } = await box.json(["rules", "list"]);
  expect(providers.slice(0, 2).map(({ models }) => models[0].family)).toEqual(["opus", "astra"]);
  expect([claude.turns(), codex.turns(), signIns()]).toEqual([[], [], before]);
});

test.for([
  {
    sample: "typical",
    gauges: [
      ["session", null, 12],
      ["weekly", null, 34],
    ],
  },
  { sample: "weekly-only-in-primary-slot", gauges: [["weekly", null, 88]] },
  {
    sample: "limit-reached-reserve-has-room",
    gauges: [
      ["session", null, 100],
      ["weekly", null, 63],
    ],
  },
  {
    sample: "model-gauge-full-account-has-room",
    gauges: [
      ["session", null, 1],
      ["weekly", null, 41],
      ["session", "spark", 30],
      ["weekly", "spark", 100],
    ],
  },
  {
    sample: "no-windows-credits-depleted",
    gauges: [],
    refusal: "workspace member credits depleted",
  },
  { sample: "no-windows-unlimited-credits", gauges: [], overage: "no limit shown" },
])("Codex's sample $sample", async ({ sample, gauges, refusal = null, overage }, { box }) => {
  const text = readFileSync(
    new URL(`../../main/providers/codex/samples/usage-${sample}.json`, import.meta.url),
    "utf8",
  );
  const inTheFuture = (key, value) =>
    key === "reset_at" ? value - 1798722000 + Math.floor(Date.now() / 1000) : value;
  box.signIn("codex", {
    usageBody: { ...JSON.parse(text, inTheFuture), account_id: undefined, user_id: undefined },
  });

  const account = (await box.json(["usage"])).accounts.find(({ id }) => id === "codex:default");
  expect(
    account.gauges.map(({ window, pool, usedPercent }) => [window, pool, usedPercent]),
  ).toEqual(gauges);
  expect([account.failure, account.refusal, account.overage?.text]).toEqual([
    null,
    refusal,
    overage,
  ]);
});

test.for([
  { provider: "claude", usageStatus: 429, kind: "throttled" },
  { provider: "claude", usageStatus: 401, kind: "signed-out" },
  { provider: "claude", usageStatus: 500, kind: "unreachable" },
  { provider: "codex", usageStatus: 429, kind: "throttled" },
  { provider: "codex", usageStatus: 401, kind: "signed-out" },
])("$provider's $usageStatus is $kind", async ({ provider, usageStatus, kind }, { box }) => {
  const { id } = box.signIn(provider, { usageStatus });
  expect((await box.json(["usage"])).accounts.find((account) => account.id === id)).toMatchObject({
    failure: { kind },
    gauges: [],
  });
});

test("Claude's launch is answered by Codex, read-only, with its stdin and the mapped model", async ({
  box,
}) => {
  const modelMap = [{ source: "fable", targetModel: "gpt-6-astra", targetEffort: "xhigh" }];
  const { claude, codex } = await fullWith(box, "claude", { ...TO_CODEX, modelMap });

  const result = await box.shell(
    'echo piped-text | claude --model fable --add-dir /usr -p "hello"',
  );
  expect(result).toMatchObject({
    code: 0,
    stdout: "Reply from codex:default\n",
    stderr: expect.stringContaining("sandbox: read-only"),
  });
  expect(codex.turns()).toMatchObject([
    { model: "gpt-6-astra", effort: "xhigh", prompt: expect.stringMatching(/hello[^]*piped-text/) },
  ]);
  expect(claude.turns()).toEqual([]);
});

test("a stdin that stays open and silent does not hang Codex, as it would not Claude", async ({
  box,
}) => {
  await fullWith(box, "claude", TO_CODEX);
  expect((await box.run(["claude", "-p", "hello"], { openStdin: true })).stdout).toBe(
    "Reply from codex:default\n",
  );
});

test.for([
  "",
  "--permission-mode plan",
  "--permission-mode acceptEdits --add-dir /usr",
  "--permission-mode auto",
])("`claude %s` in a terminal opens Codex with the prompt", async (flags, { box }) => {
  await fullWith(box, "claude", TO_CODEX);
  const terminal = box.terminal(["sh", "-c", `claude "hello" ${flags}`]);
  expect(await terminal.waitFor("Reply from codex:default")).toContain("hello");
});

test("Codex's launch is answered by Claude, with no tool that writes", async ({ box }) => {
  const { claude } = await fullWith(box, "codex", {
    kind: "adjust-launch",
    provider: "claude",
    model: "haiku",
  });
  const result = await box.shell('codex exec -s read-only "hello"', {
    env: { ANTHROPIC_API_KEY: "inherited" },
  });

  expect(result.stdout).toBe("Reply from claude:default\n");
  const [{ model, body, headers }] = claude.turns();
  expect([model, headers["x-api-key"]]).toEqual([expect.stringContaining("haiku"), undefined]);
  expect(
    body.tools.map(({ name }) => name).filter((name) => /^(Bash|Edit|Write|Read)$/.test(name)),
  ).toEqual(["Read"]);
});

test.for([
  { provider: "claude", first: "claude -p first-words", resume: "claude -p --continue more" },
  { provider: "codex", first: "codex exec first-words", resume: "codex exec resume --last more" },
])(
  "a redirected $provider resume takes its conversation along",
  async ({ provider, first, resume }, { box }) => {
    box.signIn(provider, { session: 99 });
    const spare = await addAccount(box, provider, { name: "spare" });
    expect((await box.shell(first)).code).toBe(0);
    await useRules(box, rule("Spare", REDIRECT, { provider }));
    await useShims(box);

    expect((await box.shell(resume)).stdout).toBe(`Reply from ${spare.id}\n`);
    expect(JSON.stringify(spare.turns()[0].body)).toContain("first-words");
  },
);

test("a deny rule follows a redirect to a directory that lacks it", async ({ box }) => {
  const { dir } = box.signIn("claude", { session: 99 });
  writeFileSync(join(dir, "settings.json"), '{"permissions":{"deny":["Bash"]}}');
  const spare = await addAccount(box, "claude", { name: "spare" });
  await useRules(box, rule("Spare", REDIRECT));

  await box.spillway(["run", "--", "claude", "-p", "hi"]);
  const tools = spare.turns()[0].body.tools.map(({ name }) => name);
  expect([tools.includes("Read"), tools.includes("Bash")]).toEqual([true, false]);
});

test("under `run`, Claude's own Ctrl-Z gives the shell back, and fg gives Claude back", async ({
  box,
}) => {
  box.signIn("claude");
  const terminal = box.terminal(["bash", "--norc", "-i"]);
  terminal.type(`${box.cli.map(quote).join(" ")} run -- claude hello\r`);
  await terminal.waitFor("Reply from claude:default");

  terminal.type("\x1A");
  await terminal.waitFor("Stopped");
  terminal.type("fg; echo ended with $?\r");
  await expect
    .poll(() => (terminal.type("z"), terminal.screen()), { interval: 300 })
    .toMatch(/❯\sz/);

  // Not Ctrl-C: a moment early or late, it would be the shell's.
  await expect
    .poll(() => (terminal.type("\x15"), terminal.screen()), { interval: 300 })
    .not.toMatch(/❯\sz/);
  await send(terminal, "/exit");
  expect(await terminal.waitFor(/ended with \d/)).toContain("ended with 0");
});
