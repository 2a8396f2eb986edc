import { readFileSync } from "node:fs";
import { join } from "node:path";
import { EARLIER, livedIn } from "#e2e/support/lived-in/lived-in.ts";
import { writeLongHistory } from "#e2e/support/long-histories.ts";
import { movesIn, textOf, turnsOf } from "#e2e/support/moves.ts";
import {
  addAccount,
  BLOCK,
  REDIRECT,
  rule,
  TO_CODEX,
  useRules,
  useShims,
} from "#e2e/support/rules.ts";
import { playClaude } from "#e2e/support/scripted-models.ts";
import { claudeService } from "#e2e/support/stand-in/claude.ts";
import { expect, realTest as test } from "#e2e/support/test.ts";
import { addTrigger } from "#e2e/support/triggers.ts";

const MOVE = { kind: "switch-running" };
const handOverTo = (provider) => ({ ...MOVE, provider, acceptTargetSettings: true });
const AT_LIMIT = { turn: "limit", session: 40 };

async function ruled(box, options, ...rules) {
  const machine = await livedIn(box, options);
  await useRules(box, ...rules);
  await useShims(box);
  return machine;
}

test.for([
  { format: "text", answers: (stdout) => [stdout.trim()] },
  { format: "json", answers: (stdout) => [JSON.parse(stdout).result] },
  {
    format: "stream-json --verbose",
    answers: (stdout) =>
      stdout
        .trim()
        .split("\n")
        .flatMap((line) => JSON.parse(line).result ?? []),
  },
])("a run in $format goes on under the spare, with one answer", async (row, { box }) => {
  const { spare } = await ruled(box, { user: "two-claudes", claude: AT_LIMIT }, rule("on", MOVE));
  const { code, stdout, stderr } = await box.shell(
    `echo piped heron | claude -p "Mend the gutter" --output-format ${row.format}`,
  );

  expect([code, row.answers(stdout)]).toEqual([0, ["Reply from claude:spare"]]);
  expect(stderr).toContain("This run goes on with its conversation on Claude (spare)");
  expect(textOf(turnsOf(spare)[0])).toMatch(/Mend the gutter[^]*piped heron[^]*Continue where/);
  expect(await movesIn(box)).toMatchObject([{ outcome: "done", accountId: "claude:spare" }]);
});

test("a run finishes on Codex without doing a step again, in Claude's format", async ({ box }) => {
  const { claude, codex } = await ruled(
    box,
    { user: "claude-and-codex" },
    rule("over", handOverTo("codex")),
  );
  const step = { file_path: join(box.project, "first-step.txt"), content: "done once" };
  playClaude(box, () => {
    claudeService.addRoutes(box.standIn);
    claude.set({ turn: "limit" });
    return { name: "Write", input: step };
  });
  const { code, stdout } = await box.shell('claude -p "Mend the gutter" --output-format json');

  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    { type: "result", result: "Reply from codex:default" },
  ]);
  expect(readFileSync(step.file_path, "utf8")).toBe("done once");
  expect(textOf(turnsOf(codex)[0])).toMatch(
    /Mend the gutter[^]*first-step\.txt[^]*created successfully[^]*Continue where/,
  );
});

test("a script resumes by the id that it was given, on Codex and then back on Claude", async ({
  box,
}) => {
  const { claude, codex } = await ruled(
    box,
    { user: "claude-and-codex", claude: { session: 99 } },
    rule("over", { ...TO_CODEX, acceptTargetSettings: true }),
  );
  const step = async (words) =>
    JSON.parse((await box.shell(`claude -p --output-format json ${words}`)).stdout);
  const { session_id: id } = await step("heron");

  expect(await step(`--resume ${id} otter`)).toMatchObject({ result: "Reply from codex:default" });
  expect(textOf(turnsOf(codex).at(-1))).toMatch(/heron[^]*otter/);

  await box.json(["rules", "pause"]);
  for (const word of ["stoat", "vole"]) {
    expect(await step(`--resume ${id} ${word}`)).toMatchObject({
      result: "Reply from claude:default",
    });
  }
  expect(textOf(turnsOf(claude).at(-1))).toMatch(/heron[^]*otter[^]*stoat[^]*vole/);
});

test("a limit that stops Claude's compacting is a limit too", async ({ box }) => {
  const { claude } = await ruled(
    box,
    { user: "claude-and-codex", claude: AT_LIMIT },
    rule("over", handOverTo("codex")),
  );
  const full = { directory: claude.dir, cwd: box.project, bytes: 5e6, outputBytes: 10_000 };
  const id = writeLongHistory("claude", full);
  const { code, stdout } = await box.shell(`claude -p --resume ${id} "Mend the gutter"`);

  expect([code, stdout]).toEqual([0, "Reply from codex:default\n"]);
  expect(
    (await box.shell(`cat "${claude.dir}"/projects/*/${id}.jsonl | tail -20`)).stdout,
  ).toContain("compaction_error");
});

test("a Codex run finishes on Claude, and writes the file that was asked for", async ({ box }) => {
  const { claude } = await ruled(
    box,
    { user: "claude-and-codex", codex: AT_LIMIT },
    rule("over", handOverTo("claude"), { provider: "codex" }),
  );
  const { code, stdout } = await box.shell('codex exec -o answer.txt "Mend the gutter"');

  expect([code, stdout]).toEqual([0, "Reply from claude:default\n"]);
  expect(readFileSync(join(box.project, "answer.txt"), "utf8")).toBe("Reply from claude:default");
  expect(textOf(turnsOf(claude)[0])).toContain("Mend the gutter");
});

test("a Codex run finishes on its second account", async ({ box }) => {
  box.signIn("codex", AT_LIMIT);
  const spare = await addAccount(box, "codex", { name: "spare" });
  await useRules(box, rule("on", MOVE, { provider: "codex" }));
  const { code, stdout } = await box.spillway(["run", "--", "codex", "exec", "--json", "Mend it"]);

  expect([code, stdout.includes("turn.failed")]).toEqual([0, false]);
  expect(stdout).toContain("Reply from codex:spare");
  expect(textOf(turnsOf(spare)[0])).toContain("Mend it");
});

test("with nowhere to go, a run ends as its CLI did", async ({ box }) => {
  await ruled(box, { user: "one-claude", claude: AT_LIMIT }, rule("on", MOVE));
  expect(await box.shell("claude -p hello")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("hit your 5-hour limit"),
    stderr: expect.stringContaining("there is no other account"),
  });
});

test.for([
  { user: "two-claudes", action: MOVE, answer: "Reply from claude:spare" },
  { user: "claude-and-codex", action: handOverTo("codex"), answer: "Reply from codex:default" },
])("a trigger that hits a limit ends with $answer", async ({ user, action, answer }, { box }) => {
  await ruled(box, { user, claude: AT_LIMIT }, rule("on", action));
  await addTrigger(box);
  const { code, stdout } = await box.spillway(["triggers", "run", "Nightly"]);
  expect([code, stdout]).toEqual([0, expect.stringContaining(answer)]);
});

test("a resumed conversation crosses while the rule is met, and comes back", async ({ box }) => {
  const { claude, codex } = await ruled(
    box,
    { user: "claude-and-codex", claude: { session: 99 } },
    rule("launches", TO_CODEX),
    rule("over", handOverTo("codex")),
  );
  expect(await box.json(["explain", "--", "claude", "-c"])).toMatchObject({ provider: "codex" });

  // Once it is in Codex, the rule for launches carries nothing new there.
  for (const [prompt, name] of [
    ["Second thought", "over"],
    ["Third thought", "launches"],
  ]) {
    const { stdout, stderr } = await box.shell(`claude -p -c "${prompt}"`);
    expect([stdout, stderr]).toEqual([
      "Reply from codex:default\n",
      expect.stringContaining(`rule "${name}"`),
    ]);
  }
  await useRules(box);
  expect((await box.shell('claude -p -c "Fourth thought"')).stderr).toContain("went on in Codex");

  const inOrder = (turn) =>
    textOf(turn).match(new RegExp(`${EARLIER.headless.prompt}|(Second|Third|Fourth) thought`, "g"));
  const said = [EARLIER.headless.prompt, "Second thought", "Third thought", "Fourth thought"];
  expect(inOrder(turnsOf(codex)[1])).toEqual(said.slice(0, 3));
  expect(turnsOf(claude).map(inOrder)).toEqual([said]);
});

test("on accounts that share their conversations, a limit is put down to the right one", async ({
  box,
}) => {
  const { spare } = await ruled(
    box,
    { user: "two-claudes", spare: AT_LIMIT },
    rule("spare", REDIRECT),
  );
  expect((await box.shell("claude -p one", { env: spare.env })).code).toBe(1);
  expect(await box.shell("claude -p two")).toMatchObject({ code: 0, stderr: "" });
  expect((await box.shell("claude -p three", { env: spare.env })).stdout).toContain(
    "claude:default",
  );
});

test("a limit that Codex has hit is known to its next launch", async ({ box }) => {
  await ruled(
    box,
    { user: "claude-and-codex", codex: AT_LIMIT },
    rule("stop", BLOCK, { provider: "codex" }),
  );
  expect((await box.shell("codex exec one")).code).toBe(1);
  expect((await box.shell("codex exec two")).code).toBe(75);
});
