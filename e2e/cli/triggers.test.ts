import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MAKERS } from "#e2e/support/makers.ts";
import { addAccount, BLOCK, REDIRECT, rule, TO_CODEX, useRules } from "#e2e/support/rules.ts";
import { expect, test } from "#e2e/support/test.ts";
import { addTeam, addTrigger } from "#e2e/support/triggers.ts";
import { descendantsOf } from "#main/system/process-tree.ts";
import { isAlive } from "#main/system/processes.ts";
import { sendSignal } from "#main/system/processes.ts";

const RUN = ["triggers", "run", "nightly"];

test("by hand: the answer is printed and kept, and no key is inherited unless allowed", async ({
  box,
}) => {
  box.signIn("claude");
  box.fake("claude", { stdout: "\u001B[1mAll tidy\u001B[0m\n", stderr: "thinking\n" });
  await addTrigger(box);
  const keys = { ANTHROPIC_API_KEY: "inherited", CODEX_API_KEY: "inherited" };

  expect(await box.spillway(RUN, { env: keys, cwd: box.root })).toMatchObject({
    code: 0,
    stdout: "fake claude as default\nAll tidy\n",
    stderr: "Bot on Claude\n",
  });
  expect(await box.json(["runs", "show", "1"])).toMatchObject({
    status: "done",
    origin: "manual",
    steps: [{ agent: "Bot", log: "thinking\n" }],
  });

  await box.json(["triggers", "save", "NIGHTLY", "--allow-api-key"]);
  await box.json(RUN, { env: keys });
  const [plain, allowed] = box.launches();
  expect([plain.cwd, plain.argv.at(-1)]).toEqual([box.project, "Tidy up"]);
  expect(plain.argv).toContain("dontAsk");
  expect(Object.values(plain.env)).not.toContain("inherited");
  expect(allowed.env).toMatchObject(keys);
});

test("a key in the CLI's settings is not billed either", async ({ box }) => {
  box.signIn("claude");
  mkdirSync(join(box.project, ".claude"));
  writeFileSync(join(box.project, ".claude/settings.json"), '{"apiKeyHelper": "echo made-up"}');
  await addTrigger(box);

  expect(await box.spillway(RUN)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("would bill an API key"),
  });
  expect(box.launches()).toEqual([]);
});

test("a redirect applies, a pin stands above a block, and the agent is not rewritten", async ({
  box,
}) => {
  box.signIn("claude", { session: 95 });
  await addAccount(box, "claude", { name: "work" });
  await addTrigger(box);
  await useRules(box, rule("Spare", REDIRECT));
  expect((await box.spillway(RUN)).stderr).toBe('Bot on Claude (work) · Rule "Spare"\n');
  expect((await box.json(["agents", "list"])).projects[0].agents[0].accountId).toBeNull();

  await useRules(box, rule("Stop", BLOCK));
  expect((await box.spillway(RUN)).code).toBe(75);
  await box.json(["agents", "save", "Bot", "--account", "claude:default"]);
  await box.json(RUN);

  expect(box.launches().map(({ account }) => account)).toEqual(["work", "default"]);
});

test("a team stops at the agent that is blocked or fails, and keeps what came before", async ({
  box,
}) => {
  box.signIn("claude");
  box.signIn("codex", { session: 95 });
  await addTeam(box);
  await useRules(box, rule("Full", BLOCK, { provider: "codex" }));
  const run = ["teams", "run", "Pair", "--brief", "Mend it"];

  expect(await box.json(run)).toMatchObject({
    status: "blocked",
    message: expect.stringMatching(/^Quota rule "Full": run stopped\. Codex session/),
    steps: [{ answer: "fake claude as default\n" }],
  });

  await useRules(box);
  box.fake("claude", { exitCode: 3, stdout: "Not logged in\n" });
  expect(await box.spillway(run)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Fixer ended with exit code 3. Not logged in"),
  });
  expect(box.launches().map(({ provider }) => provider)).toEqual(["claude", "claude"]);
});

test("a long answer is handed on whole, even to where a rule sends the next agent", async ({
  box,
}) => {
  box.signIn("claude", { session: 95 });
  box.signIn("codex");
  const answer = "word ".repeat(60_000).trim();
  box.fake("codex", { stdout: answer });
  await addTeam(box);
  await box.json(["teams", "save", "Pair", "Reviewer", "Fixer"]);
  await useRules(box, rule("Overflow", TO_CODEX));

  await box.json(["teams", "run", "Pair", "--brief", "Mend it"]);

  const [, second] = box.launches();
  expect(second.provider).toBe("codex");
  expect(second.stdin.endsWith(`Reviewer answered:\n\nfake codex as default\n${answer}`)).toBe(
    true,
  );
});

test.for(Object.keys(MAKERS).slice(2))(
  "a trigger runs on %s, with its brief",
  async (provider, { box }) => {
    box.signIn(provider);
    await addTrigger(box);
    await box.json(["agents", "save", "Bot", "--provider", provider]);

    expect((await box.json(RUN)).steps).toMatchObject([{ placement: { provider } }]);
    expect(box.launches()[0].argv.join(" ")).toContain("Tidy up");
  },
);

test("a CLI that cannot take a long prompt is not started without it", async ({ box }) => {
  box.signIn("claude", { session: 95 });
  box.signIn("grok");
  await addTrigger(box);
  writeFileSync(join(box.project, "brief.md"), "語".repeat(50_000));
  await box.json(["triggers", "save", "Nightly", "--brief-file", "brief.md"]);
  await useRules(box, rule("Overflow", { kind: "adjust-launch", provider: "grok" }));

  expect((await box.spillway(RUN)).stderr).toContain("too long for Grok");
  await box.json(["agents", "save", "Bot", "--provider", "grok"]);
  expect((await box.spillway(RUN)).stderr).toContain("too long for Grok");
  expect(box.launches()).toEqual([]);
});

test.for(["Ctrl-C", "runs stop", "triggers remove"])(
  "a run does not overlap itself, and %s ends its agent",
  async (how, { box }) => {
    box.signIn("claude");
    box.fake("claude", { waitFor: ["SIGTERM"] });
    await addTrigger(box);

    const running = box.start([...box.cli, ...RUN]);
    await expect.poll(() => box.launches()).toHaveLength(1);
    if (how === "Ctrl-C") {
      expect((await box.spillway(RUN)).stderr).toContain('last run of "Nightly" has not ended');
      running.kill("SIGINT");
    }
    if (how === "runs stop") await box.json(["runs", "stop", "1"]);
    if (how === "triggers remove") await box.json(["triggers", "remove", "Nightly"]);

    const { code, stderr } = await running.done;
    expect(code).not.toBe(0);
    expect(stderr).toMatch(/Stopped by hand|No run has the number/);
    expect(box.launches().map(({ pid }) => isAlive(pid))).toEqual([false]);
  },
);

test("an agent that hangs is ended at its time limit", async ({ box }) => {
  box.signIn("claude");
  box.fake("claude", { waitFor: ["SIGTERM"] });
  await addTrigger(box, "--time-limit", "3s");

  expect(await box.spillway(RUN)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Bot was ended at its time limit of 3 s."),
  });
});

test("when its host is killed, a run's agent is ended, and the next run can start", async ({
  box,
}) => {
  box.signIn("claude");
  box.fake("claude", { waitFor: ["SIGTERM"] });
  await addTrigger(box);
  const host = box.start([...box.cli, ...RUN]);
  await host.waitFor("Bot on Claude");
  await expect
    .poll(async () => (await box.json(["runs", "show", "1"])).steps[0].answer)
    .toContain("waiting");
  host.kill("SIGKILL");
  await host.done;

  const [{ pid }] = box.launches();
  await expect.poll(() => isAlive(pid)).toBe(false);
  box.fake("claude", {});
  await box.json(RUN);

  expect((await box.json(["runs", "list"])).runs).toMatchObject([
    { status: "done" },
    { status: "failed", message: expect.stringContaining("Cut short") },
  ]);
});

test("an agent that outlives its host is ended by `runs stop`, and no run overlaps it", async ({
  box,
}) => {
  box.signIn("claude");
  box.fake("claude", { waitFor: ["SIGTERM"] });
  await addTrigger(box);
  const host = box.start([...box.cli, ...RUN]);
  await expect
    .poll(async () => (await box.spillway(["runs", "show", "1"])).stdout)
    .toContain("waiting");
  const [{ pid }] = box.launches();
  // As on Windows, which has no watchdog.
  for (const child of descendantsOf(host.pid, 1)) if (child !== pid) sendSignal(child, "SIGKILL");
  host.kill("SIGKILL");
  await host.done;
  expect(isAlive(pid)).toBe(true);

  await box.json(["runs", "stop", "1"]);
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test("bad input is refused by its cause, and changes nothing", async ({ box }) => {
  box.signIn("claude");
  box.signIn("codex");
  expect((await box.spillway(["agents", "save", "X", "--provider", "aider"])).code).toBe(2);
  expect(await box.json(["agents", "list"])).toEqual({ projects: [] });
  await addTrigger(box);
  const before = await box.json(["agents", "list"]);
  const runsTrigger = (projectId, triggerId) =>
    JSON.stringify([rule("r", { kind: "run-trigger", projectId, triggerId })]);

  for (const [args, cause] of [
    [["agents", "save", "Bot", "--account", "codex:default"], "is not an account of Claude"],
    [["agents", "save", "Bot", "--model=--yolo"], 'model: must not start with "-"'],
    [["agents", "remove", "Bot"], 'still used by the trigger "Nightly"'],
    [["teams", "save", "T", "Bot", "Ghost"], 'No agent is called "Ghost" (there is: bot)'],
    [["triggers", "save", "Nightly", "--schedule", "9:00"], "schedule: Give five fields"],
    [["triggers", "save", "Nightly", "--brief", " "], "brief: must not be empty"],
    [["triggers", "save", "Other", "--brief", "x"], "--agent or --team"],
    [["triggers", "webhook", "Nightly"], "has no webhook"],
    [["rules", "import", runsTrigger("nope", "nightly")], 'there is no project "nope"'],
    [["rules", "import", runsTrigger("project", "nope")], 'has no trigger "nope"'],
  ]) {
    expect(await box.spillway(args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    });
  }
  expect(await box.json(["agents", "list"])).toEqual(before);
});

test("a project follows its folder when told, and is forgotten with all that it holds", async ({
  box,
}) => {
  box.signIn("claude");
  await addTrigger(box, "--webhook");
  const [moved, outside] = [join(box.home, "moved"), { cwd: box.root }];
  renameSync(box.project, moved);

  expect((await box.spillway(RUN, outside)).stderr).toContain("is not there");
  await box.json(["projects", "move", "project", moved], outside);
  await box.json(RUN, outside);
  expect(box.launches()).toMatchObject([{ cwd: moved }]);

  await box.json(["projects", "remove", "project"], outside);
  expect(await box.json(["runs", "list"], outside)).toEqual({ runs: [] });
  expect((await box.spillway(RUN, outside)).code).toBe(2);
  expect(existsSync(moved)).toBe(true);
});

test("a brief file reads the same however it was saved", async ({ box }) => {
  box.signIn("claude");
  await addTrigger(box);
  const file = join(box.root, "brief.md");
  const briefs = [];

  for (const encoding of ["utf8", "utf16le"]) {
    writeFileSync(file, "\uFEFFCafé\r\nsecond line\r\n", encoding);
    briefs.push((await box.json(["triggers", "save", "Nightly", "--brief-file", file])).brief);
  }

  expect(briefs).toEqual(["Café\nsecond line", "Café\nsecond line"]);
});

test("a rule is warned of the block that would meet its trigger", async ({ box }) => {
  box.signIn("claude");
  box.signIn("codex");
  await addTrigger(box);
  const recover = rule("Recover", {
    kind: "run-trigger",
    projectId: "project",
    triggerId: "nightly",
  });
  const warningsAfter = async (...others) => {
    await box.json(["rules", "import", JSON.stringify([recover, ...others])]);
    return (await box.json(["rules", "list"])).rules[0].warnings.map(({ message }) => message);
  };

  expect(await warningsAfter(rule("Stop", BLOCK, { percent: 85 }))).toEqual([
    expect.stringContaining('"Stop" would block its trigger'),
  ]);
  expect(await warningsAfter(rule("Later", BLOCK, { percent: 95 }))).toEqual([]);
  expect(await warningsAfter(rule("Manual", { ...BLOCK, scope: "manual" }))).toEqual([]);
  expect(await warningsAfter(rule("Overflow", TO_CODEX), rule("Stop", BLOCK))).toEqual([]);
});
