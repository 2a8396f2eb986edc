import { globSync, mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { range } from "es-toolkit";
import { Endpoint, setBudget, writeItems } from "#e2e/support/batches.ts";
import { livedIn } from "#e2e/support/lived-in/lived-in.ts";
import { BLOCK, REDIRECT, rule, TO_CODEX, useRules, useShims } from "#e2e/support/rules.ts";
import { createSandbox, type Sandbox } from "#e2e/support/sandbox.ts";
import { withStore } from "#e2e/support/store.ts";
import { makeTranscripts } from "#e2e/support/transcripts.ts";
import { addTeam, addTrigger, RARELY } from "#e2e/support/triggers.ts";
import { DAY } from "#shared/time.ts";
import { fillLedger, fillStore } from "./filled-store.ts";

const USUAL = {
  accounts: 2,
  rules: 20,
  launches: 2000,
  "ledger entries": 10_000,
  batches: 2,
  projects: 2,
  runs: 50,
  "MB of conversations": 20,
};
type Size = typeof USUAL;

/** Measures on the lived-in machine with every feature in use: at the usual size, then ten times. */
export async function atBothSizes(
  measure: (box: Sandbox) => Promise<void>,
  { usual = {}, sizes = [1, 10] }: { usual?: Partial<Size>; sizes?: number[] } = {},
): Promise<void> {
  for (const times of sizes) {
    const counts = Object.entries({ ...USUAL, ...usual }).map(
      ([name, count]) => [name, count * times] as const,
    );
    console.log(`  ${counts.map(([name, count]) => `${count} ${name}`).join(", ")}`);
    const box = await createSandbox();
    try {
      await useEverything(box, Object.fromEntries(counts) as Size);
      await measure(box);
    } finally {
      await box.dispose();
    }
  }
}

async function useEverything(box: Sandbox, size: Size): Promise<void> {
  await livedIn(box, { user: "claude-and-codex" });
  await fillStore(box, { accounts: size.accounts, rules: 0 });
  await addProjects(box, size);
  await addBatches(box, size);
  makeTranscripts(box.home, { megabytes: size["MB of conversations"] });
  ageConversations(box);
  await box.json(["spend"]);

  // None is met, so every rule is judged.
  const actions = [BLOCK, REDIRECT, TO_CODEX];
  await useRules(
    box,
    ...range(size.rules).map((index) =>
      rule(`rule-${index}`, actions[index % 3]!, { percent: 99 - (index % 30) }),
    ),
  );
  await useShims(box);
  await addLaunches(box, size.launches);
  await box.json(["usage", "--refresh"]);
}

/** A launch reads those of the last minutes, and a user's were not all written then. */
function ageConversations({ home }: Sandbox): void {
  const yesterday = new Date(Date.now() - DAY);
  for (const path of globSync(".{claude/projects,codex/sessions}/**", { cwd: home }))
    utimesSync(join(home, path), yesterday, yesterday);
}

async function addProjects(box: Sandbox, { projects, runs }: Size): Promise<void> {
  await addTeam(box);
  await addTrigger(box, "--schedule", RARELY);
  await box.json(["triggers", "run", "Nightly"]);
  await copyLatest(box, runs, "runs", "project_id, trigger_id, subject, status, state, work");

  for (const index of range(1, projects)) {
    const cwd = join(box.home, `project-${index}`);
    mkdirSync(cwd);
    await box.json(["agents", "save", "Bot", "--provider", "claude"], { cwd });
    const trigger = `triggers save Nightly-${index} --agent Bot --brief Tidy --schedule`.split(" ");
    await box.json([...trigger, RARELY], { cwd });
  }
}

async function addBatches(box: Sandbox, size: Size): Promise<void> {
  await setBudget(box, 10 ** 10, { window: "30d" });
  await box.json("budgets set trial --tokens 200000 --window daily".split(" "));
  await fillLedger(box, size["ledger entries"]);
  writeItems(box, 100);
  const endpoint = new Endpoint(box);
  for (const index of range(size.batches))
    await box.json(endpoint.run("--budget free --per-item 900", `job-${index}`));
}

async function addLaunches(box: Sandbox, launches: number): Promise<void> {
  await box.shell("claude -p hello");
  await copyLatest(box, launches, "activity", "at, kind, outcome, provider, detail");
  await withStore(box, (db) =>
    db
      .prepare(`INSERT INTO agent_starts (provider, folder, at, account_id, resumes)
       SELECT provider, ?, at - cast(id * ? AS INTEGER), 'claude:default', 0
       FROM activity WHERE kind = 'launch'`)
      .run(box.project, (80 * DAY) / launches),
  );
}

async function copyLatest(
  box: Sandbox,
  times: number,
  table: string,
  columns: string,
): Promise<void> {
  await withStore(box, (db) =>
    db
      .prepare(`WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
       INSERT INTO ${table} (${columns})
       SELECT ${columns} FROM n, ${table} WHERE id = (SELECT max(id) FROM ${table})`)
      .run(times),
  );
}
