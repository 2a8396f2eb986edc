import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "#e2e/support/lived-in/files.ts";
import { CODEX_MODEL, EARLIER, livedIn, NOTES } from "#e2e/support/lived-in/lived-in.ts";
import { open, send, textOf, turnsOf, twoAccounts } from "#e2e/support/moves.ts";
import { REDIRECT, rule, useRules, useShims } from "#e2e/support/rules.ts";
import { describe, expect, realTest as test } from "#e2e/support/test.ts";
import { scriptClaude } from "./tool-calls.ts";

const SPENT = { session: 95, weekly: 95 };
const UP = "\x1B[A";

/** The first account is nearly spent, and new launches go to the spare. */
function redirecting(box, provider, options) {
  const rules = [rule("spare", REDIRECT, { provider })];
  return twoAccounts(box, provider, { first: SPENT, rules, ...options });
}

async function quit(terminal) {
  terminal.kill("SIGTERM");
  await terminal.done;
}

const onFirst = (box, ...argv) => [
  ...box.cli,
  "run",
  "--account",
  `${argv[0]}:default`,
  "--",
  ...argv,
];

describe("Claude", () => {
  test.for([
    { made: "by Spillway", withDir: false, line: /Launching on [^,]*\.\n/ },
    { made: "by the user", withDir: true, line: /without your settings, .* and your memory\./ },
  ])("a job on a spare made $made has its servers and its rules", async (row, { box }) => {
    const { spare, marks, snapshot } = await redirecting(box, "claude", row);
    const changed = snapshot();
    // Untrusted there, and with a server of its own that the first account has turned off.
    const state = JSON.parse(readFileSync(join(box.home, ".claude.json"), "utf8"));
    const { oauthAccount } = JSON.parse(readFileSync(join(spare.dir, ".claude.json"), "utf8"));
    const { retired } = state.mcpServers;
    writeFiles(spare.dir, { ".claude.json": { oauthAccount, mcpServers: { retired } } });

    const calls = [
      { name: "Bash", input: { command: "npm run build" } },
      { name: "Bash", input: { command: "git push" } },
      { name: "Write", input: { file_path: join(box.project, "new.txt"), content: "new" } },
      { name: "mcp__notes__look_up", input: {} },
      { name: "mcp__tickets__look_up", input: {} },
    ];
    const heard = scriptClaude(box, calls, "");
    const { stderr } = await box.run([
      "claude",
      "-p",
      "work",
      "--allowedTools=mcp__notes,mcp__tickets",
    ]);
    expect(stderr).toMatch(row.line);
    expect(heard.results).toEqual(
      ["built", "The guard forbids", "created", "Answer from notes", "Answer from tickets"].map(
        (text) => expect.stringContaining(text),
      ),
    );
    expect(marks()).not.toContain("retired started");
    expect(changed()).toEqual([]);
  });

  test("opens with no question, with its memory, history and conversations", async ({ box }) => {
    const { claude, spare } = await livedIn(box, { user: "two-claudes", claude: SPENT });
    await useRules(box, rule("spare", REDIRECT));
    await useShims(box);

    const continued = await open(box, "claude", ["claude", "-c"]);
    await continued.waitFor(EARLIER.interactive.prompt);
    await send(continued, "first-task");
    await continued.waitFor(`Reply from ${spare.id}`);
    for (const text of [NOTES.claudeMemory, NOTES.claudeUser, "tidy:sweep"])
      expect(textOf(turnsOf(spare)[0])).toContain(text);
    await quit(continued);

    const begun = await open(box, "claude", ["claude", "--name", "otter"]);
    begun.type(UP);
    await begun.waitFor("first-task");
    begun.type(UP);
    await begun.waitFor(EARLIER.interactive.prompt);
    await send(begun, " again");
    await begun.waitFor(`Reply from ${spare.id}`);
    await quit(begun);

    await box.run(["claude", "-p", "--resume", "otter", "by-name"]);
    expect(textOf(turnsOf(spare).at(-1))).toMatch(/again[^]*by-name/);
    await box.terminal(["claude", "--resume"]).waitFor("otter", 60_000);

    // The first account, with no Spillway in between.
    const env = { SPILLWAY_BYPASS: "1" };
    await box.terminal(["claude", "--resume"], { env }).waitFor("otter", 60_000);
    await box.terminal(["claude", "-c"], { env }).waitFor("by-name", 60_000);
    expect(turnsOf(claude)).toEqual([]);

    // A repository of its own, since Codex's sandbox can leave a `.git` in /tmp, above every test.
    const untrusted = join(box.home, "elsewhere");
    await box.run(["git", "init", untrusted]);
    await box.terminal(["claude"], { cwd: untrusted }).waitFor(/Trust this \w+\?/, 60_000);
  });

  test("rewinds on the spare a file that it changed on the first account", async ({ box }) => {
    await redirecting(box, "claude");
    const file = join(box.project, "new.txt");
    writeFiles(box.project, { "new.txt": "old" });
    scriptClaude(
      box,
      [
        { name: "Read", input: { file_path: file } },
        { name: "Write", input: { file_path: file, content: "new" } },
      ],
      "",
    );
    const first = await open(box, "claude", onFirst(box, "claude"));
    await send(first, "change-it");
    await first.waitFor("● Done");
    await quit(first);
    expect(readFileSync(file, "utf8")).toBe("new");

    const later = await open(box, "claude", ["claude", "-c"]);
    await send(later, "/rewind");
    await later.waitFor("(current)");
    await expect
      .poll(() => (later.type(UP), later.screen()), { interval: 500 })
      .toMatch(/❯ change-it\s+new\.txt/);
    later.type("\r");
    await later.waitFor("Restore code");
    await expect
      .poll(() => (later.type("\r"), readFileSync(file, "utf8")), { interval: 1000 })
      .toBe("old");
  });

  test("uses its memory and its saved output unasked", async ({ box }) => {
    const { own, spare } = await redirecting(box, "claude");
    await box.run(["claude", "-p", "hello"]);
    const [memory] = textOf(turnsOf(spare)[0]).match(/[^ `"]*\/memory\//);
    const project = `projects/${box.project.replaceAll(/[^a-z\d]/gi, "-")}`;
    const output = `${project}/${EARLIER.headless.id}/tool-results/long.txt`;
    writeFiles(own.dir, { [output]: "A long output." });

    const calls = [
      { name: "Read", input: { file_path: join(spare.dir, output) } },
      { name: "Write", input: { file_path: join(memory, "otter.md"), content: "An otter." } },
    ];
    const heard = scriptClaude(box, calls, "");
    await box.run(["claude", "-p", "--resume", EARLIER.headless.id, "remember"]);
    expect(heard.results).toEqual(
      ["A long output.", "created"].map((text) => expect.stringContaining(text)),
    );
    expect(existsSync(join(own.dir, project, "memory/otter.md"))).toBe(true);
  });
});

test("Codex has its profile, servers, history and conversations on either account", async ({
  box,
}) => {
  const { own, spare, marks } = await redirecting(box, "codex");
  const { stderr } = await box.run(["codex", "exec", "-p", "careful", "resume", "--last", "hello"]);
  expect(stderr).toMatch(/Launching on [^,]*\.\n/);
  expect(turnsOf(spare)).toMatchObject([{ model: CODEX_MODEL, effort: "high" }]);
  for (const text of [NOTES.codexUser, EARLIER.codex.prompt])
    expect(textOf(turnsOf(spare)[0])).toContain(text);
  expect(marks()).toContain("docs started");

  const begun = await open(box, "codex", ["codex", "--no-daemon"]);
  await send(begun, "spare-task");
  await begun.waitFor("Worked for");
  await send(begun, "/rename otter");
  await expect
    .poll(() => readFileSync(join(own.dir, "session_index.jsonl"), "utf8"))
    .toContain("otter");
  await quit(begun);
  expect(readFileSync(join(own.dir, "history.jsonl"), "utf8")).toContain("spare-task");

  await box
    .terminal([...box.cli, "run", "--account", spare.id, "--", "codex", "resume", "--no-daemon"])
    .waitFor("otter", 60_000);

  for (const which of ["--last", "otter"]) {
    const back = box.terminal(onFirst(box, "codex", "resume", "--no-daemon", which));
    await back.waitFor(/spare-task[^]*Ask Codex/, 60_000);
    await quit(back);
  }
});

test.for(["grok", "kimi"])("%s continues on either account", async (provider, { box }) => {
  const { own, spare } = await redirecting(box, provider);
  await box.run(onFirst(box, provider, "-p", "heron-task"));
  await box.run([provider, "-c", "-p", "otter-task"]);
  expect(textOf(spare.turns().findLast((turn) => textOf(turn).includes("otter-task")))).toContain(
    "heron-task",
  );
  await box.run(onFirst(box, provider, "-c", "-p", "stoat-task"));
  expect(own.turns().map(textOf)).toContainEqual(
    expect.stringMatching(/heron-task[^]*otter-task[^]*stoat-task/),
  );
});

test.for([
  { provider: "grok", question: "Do you trust", yes: "y", ready: "❯" },
  { provider: "kimi", question: "Trust this folder?", yes: "\r", ready: "context:" },
])("$provider asks about trust once", async ({ provider, question, yes, ready }, { box }) => {
  box.expectedHosts.push("code.kimi.ai");
  await redirecting(box, provider);
  const first = box.terminal(onFirst(box, provider));
  await first.waitFor(question, 60_000);
  first.type(yes);
  await first.waitFor(ready);
  await quit(first);
  expect(await box.terminal([provider]).waitFor(ready, 60_000)).not.toContain(question);
});

test("the first account's daemon takes no turn of a Codex on the spare", async ({ box }) => {
  const { own, spare } = await redirecting(box, "codex");
  await open(box, "codex", onFirst(box, "codex"));
  const terminal = await open(box, "codex");
  await send(terminal, "a-task");
  await terminal.waitFor(`Reply from ${spare.id}`);
  expect(own.turns()).toEqual([]);
});

test("agent tools that are added on the first account are on the spare, until removed", async ({
  box,
}) => {
  const { spare } = await twoAccounts(box, "claude");
  const states = async () => (await box.json(["mcp", "status"])).accounts.map(({ state }) => state);
  await box.json(["mcp", "add", "claude"]);
  expect(await states()).toEqual(["on", "on"]);
  await box.json(["mcp", "remove", spare.id]);
  expect(await states()).toEqual(["off", "off"]);
});
