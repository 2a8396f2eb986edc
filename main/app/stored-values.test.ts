import { expect, test } from "vitest";
import { USAGE_ALERTS } from "#main/activity/notices.ts";
import { RunLog } from "#main/automation/runs/run-log.ts";
import { findBatch } from "#main/batch/batches.ts";
import { QUOTA_RULES } from "#main/policy/facts.ts";
import { LAUNCH_OVERRIDE } from "#main/policy/stored-controls.ts";
import { agentsIn, triggersIn } from "#main/projects/project-items.ts";
import { ScanRecords } from "#main/quota/scanner/scan-records.ts";
import { NEVER_SCANNED } from "#main/quota/scanner/schedule.ts";
import { aStore } from "#main/store/fixtures.ts";
import { RunOptions, SavedAgent, Trigger } from "#shared/agents/definitions.ts";
import { BatchSpec } from "#shared/operations/batches.ts";
import { RuleInput } from "#shared/rules/rule.ts";

function readBack(setting, stored) {
  const { settings } = aStore();
  settings.set(setting, stored);
  return settings.get(setting);
}

test.each([
  { kind: "block-launch" },
  { kind: "reroute-account", allowPaid: true },
  { kind: "adjust-launch" },
  { kind: "adjust-launch", modelMap: [{ source: "opus" }] },
  { kind: "run-trigger", projectId: "a", triggerId: "b" },
  { kind: "switch-running" },
])("a rule stored with the bare action %j reads as if it had been typed so", (action) => {
  const rules = [{}, { second: { percent: 5 } }].map((more) => ({
    id: "old",
    condition: { provider: "claude", percent: 90, ...more },
    action,
  }));
  expect(readBack(QUOTA_RULES, rules)).toStrictEqual(rules.map((rule) => RuleInput.parse(rule)));
});

test("a setting gets the fields that it lacks, and keeps those that are off or empty", () => {
  expect(readBack(USAGE_ALERTS, { thresholds: [], channels: { card: false } })).toEqual({
    enabled: true,
    thresholds: [],
    onReset: true,
    channels: { card: false, desktop: true, phone: true },
  });
  expect(readBack(LAUNCH_OVERRIDE, { provider: "codex" })).toMatchObject({
    model: null,
    until: null,
  });
  expect(readBack(LAUNCH_OVERRIDE, null)).toBeNull();
});

test("so do agents, triggers and scan records", () => {
  const { db } = aStore();
  db.run("INSERT INTO projects (id, name, folder) VALUES ('p', 'p', '/p')");
  const agent = agentsIn(db).put({ projectId: "p", name: "Bot", provider: "claude" });
  const trigger = triggersIn(db).put({
    projectId: "p",
    name: "Nightly",
    brief: "Tidy",
    assignee: { kind: "agent", id: agent.id },
    schedule: { cron: "0 3 * * *", timeZone: "UTC" },
  });
  const reading = { readAt: 1, gauges: [] };
  db.run("INSERT INTO scans (account_id, record) VALUES ('a', ?)", JSON.stringify({ reading }));

  expect(agentsIn(db).get(agent.id)).toEqual(SavedAgent.parse(agent));
  expect(triggersIn(db).get(trigger.id)).toEqual(Trigger.parse(trigger));
  expect(new ScanRecords(db).get("a")).toMatchObject({
    ...NEVER_SCANNED,
    reading: { ...reading, overage: null, refusal: null },
  });
});

test("so do batches", () => {
  const { db } = aStore();
  const spec = {
    job: "old",
    file: "/a",
    prompt: "{{text}}",
    out: "/b",
    target: { provider: "claude" },
  };
  db.run(
    "INSERT INTO batches (job, state, tokens, updated_at, detail) VALUES ('old', 'done', 0, 1, ?)",
    JSON.stringify({ spec }),
  );

  expect(findBatch(db, "old")).toMatchObject({
    spec: { ...BatchSpec.parse(spec), secrets: [] },
    note: null,
    notices: [],
    models: {},
    isHosted: false,
  });
});

test("and runs, with their work and their steps", () => {
  const { db } = aStore();
  db.run("INSERT INTO projects (id, name, folder) VALUES ('p', 'p', '/p')");
  db.run(
    `INSERT INTO runs (id, project_id, subject, status, state, work)
     VALUES (1, 'p', 'team:a', 'waiting', '{"title":"Old"}', '{"brief":"Tidy"}')`,
  );
  db.run(`INSERT INTO run_steps (run_id, position, step) VALUES (1, 0, '{"agent":"Bot"}')`);
  const log = new RunLog(db);

  expect(log.get(1)).toMatchObject({ title: "Old", chain: [], skipped: 0, stopAskedAt: null });
  expect(log.workOf(1)).toMatchObject({ ...RunOptions.parse({}), brief: "Tidy", payload: null });
  expect(log.steps(1)).toMatchObject([{ agent: "Bot", log: "", endedAt: null }]);
});
