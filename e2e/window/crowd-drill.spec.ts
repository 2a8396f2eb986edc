import { countBy, range } from "es-toolkit";
import { expect, test } from "#e2e/support/app.ts";
import { Endpoint, resultsOf, setBudget, writeItems } from "#e2e/support/batches.ts";
import {
  addAccount,
  BLOCK,
  REDIRECT,
  rule,
  TO_CODEX,
  useRules,
  useShims,
} from "#e2e/support/rules.ts";
import { ageReadings } from "#e2e/support/store.ts";

const LAUNCHES = [
  { script: "claude -p hi --model opus", ends: "0 fake claude as spare" },
  { script: "claude -p hi --model fable", ends: "0 fake codex as default" },
  { script: "SPILLWAY_ORIGIN=scheduled claude -p hi", ends: "75 " },
  { script: "CLAUDE_CONFIG_DIR=~/.claude-spare claude -p hi", ends: "0 fake claude as spare" },
  { script: "codex exec hi", ends: "0 fake codex as default" },
];

test("50 launches at once, beside the app and a batch, are decided rightly on one request per account", async ({
  box,
  launch,
}) => {
  test.setTimeout(300_000);
  const accounts = [
    box.signIn("claude", { session: 95, models: { Fable: 100 } }),
    await addAccount(box, "claude", { name: "spare", models: { Fable: 10 } }),
    box.signIn("codex"),
  ];
  await useRules(
    box,
    rule("cron", { ...BLOCK, scope: "scheduled" }),
    rule("fable", TO_CODEX, { pool: "fable" }),
    rule("spare", REDIRECT, { window: "session" }),
    rule("codex", BLOCK, { provider: "codex" }),
  );
  await useShims(box);
  await launch();

  const endpoint = new Endpoint(box);
  await setBudget(box, 10_000_000);
  writeItems(box, 500);
  const release = endpoint.holdFrom(20);
  const batch = box.start([...box.cli, ...endpoint.run("--budget free --per-item 900")]);
  await expect.poll(() => endpoint.prompts.length).toBeGreaterThanOrEqual(20);

  const askedBefore = accounts.map((account) => account.usageRequests().length);
  await ageReadings(box);
  const crowd = range(50).map((index) => LAUNCHES[index % LAUNCHES.length]);
  const running = crowd.map(({ script }) => box.shell(script));
  release();
  const results = await Promise.all(running);

  expect(results.map(({ code, stdout }) => `${code} ${stdout.trim()}`)).toEqual(
    crowd.map(({ ends }) => ends),
  );
  expect(results.map(({ stderr }) => stderr).join("")).not.toContain("warning");
  await box.json(["usage"]);
  expect(
    accounts.map((account, index) => account.usageRequests().length - askedBefore[index]),
  ).toEqual([1, 1, 1]);

  expect((await batch.done).code).toBe(0);
  expect(resultsOf(box)).toHaveLength(500);
  const { entries } = await box.json(["activity", "--limit", "200"]);
  const launches = entries.filter(({ kind }) => kind === "launch");
  expect(countBy(launches, ({ outcome }) => outcome)).toEqual({
    changed: 20,
    blocked: 10,
    unchanged: 20,
  });
});
