import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { aStoreOpener } from "#main/automation/alerts/fixtures.ts";
import { triggerOrder } from "#main/automation/runs/orders.ts";
import { RunLog } from "#main/automation/runs/run-log.ts";
import { agentsIn, triggersIn } from "#main/projects/project-items.ts";
import { aRule, REDIRECT } from "#shared/rules/fixtures.ts";
import { callAs, createDispatcher } from "./dispatcher.ts";
import { accountFeature } from "./features/accounts.ts";
import { activityFeature } from "./features/activity.ts";
import { agentFeature } from "./features/agents.ts";
import { alertFeature } from "./features/alerts.ts";
import { launchFeature } from "./features/launches.ts";
import { ruleFeature } from "./features/rules.ts";

function aWindow() {
  const store = aStoreOpener()();
  const features = [
    accountFeature,
    activityFeature,
    agentFeature,
    alertFeature,
    launchFeature,
    ruleFeature,
  ].map((feature) => feature(store));
  const call = callAs(
    createDispatcher(() => features),
    "window",
  );
  const firstRule = async () => (await call("quota_rules_list", {})).rules[0];
  return { store, call, firstRule };
}

async function withTrigger() {
  const window = aWindow();
  const { store, call } = window;
  const folder = join(store.env.HOME, "a\tshop");
  mkdirSync(folder);
  const project = await call("projects_save", { folder });
  const anAgent = (name) => ({
    kind: "agent",
    id: agentsIn(store.db).put({ projectId: project.id, name, provider: "claude" }).id,
  });
  const trigger = {
    projectId: project.id,
    name: "Nightly",
    brief: "Old",
    assignee: anAgent("One"),
  };
  return { ...window, project, trigger, anAgent };
}

test("what used a removed account names it, is out of force, and survives Delete and Undo", async () => {
  const { call, firstRule } = aWindow();
  const { id } = (await call("accounts_add", { provider: "claude", name: "Work" })).account;
  await call("quota_rules_put", { rule: aRule("spare", {}, { ...REDIRECT, accountId: id }) });
  await call("launch_override_set", { provider: "claude", accountId: id, lasts: "until-off" });
  expect((await call("uses_list", { kind: "account", id })).uses).toEqual([
    'the rule "spare"',
    "the temporary launch override",
  ]);

  await call("accounts_remove", { accountId: id });
  const { deleted } = await call("quota_rules_delete", { ruleId: "spare" });
  await call("quota_rules_put", { rule: deleted });
  await call("quota_rules_save", { ruleId: "spare", name: "Mine" });

  const gone = 'the Claude account "Work" was removed';
  expect(await firstRule()).toMatchObject({
    isInForce: false,
    status: { text: "Needs repair" },
    sentence: expect.stringContaining("Claude (Work)"),
    warnings: [{ message: gone }],
  });
  expect((await call("launch_controls", {})).override?.problem).toBe(gone);
  const { entries } = await call("activity_list", { limit: 2 });
  expect(entries.map(({ summary }) => summary)).toEqual([
    'Rule "Mine" renamed from "spare"',
    'Rule "spare" restored',
  ]);
});

test("a rule on a provider that is switched off is out of force", async () => {
  const { call, firstRule } = aWindow();
  await call("quota_rules_put", { rule: aRule("spare", {}, REDIRECT) });
  await call("providers_switch", { provider: "claude", enabled: false });
  expect(await firstRule()).toMatchObject({ isInForce: false });
  await call("providers_switch", { provider: "claude", enabled: true });
  expect(await firstRule()).toMatchObject({ isInForce: true });
});

test("two accounts cannot share a name", async () => {
  const { call } = aWindow();
  await expect(call("accounts_add", { provider: "claude", name: "personal" })).rejects.toThrow(
    'already an account named "Personal"',
  );
});

test("a limit is told in plain words", async () => {
  const thresholds = Array.from({ length: 11 }, (_, index) => index + 1);
  await expect(aWindow().call("usage_alerts_set", { thresholds })).rejects.toThrow(
    "must have at most 10 entries",
  );
});

test("a rule does not adopt a new trigger with the name of its old one", async () => {
  const { call, firstRule, project, trigger } = await withTrigger();
  const { id } = await call("triggers_save", trigger);
  const action = { kind: "run-trigger", projectId: project.id, triggerId: id };
  await call("quota_rules_put", { rule: aRule("recover", {}, action) });
  await call("triggers_remove", { id });
  await call("triggers_save", trigger);

  expect(await firstRule()).toMatchObject({
    isInForce: false,
    warnings: [{ message: 'the trigger "Nightly" was removed' }],
  });
  expect((await call("projects_list", {})).projects).toMatchObject([{ name: "a shop" }]);
});

test("a waiting run takes its trigger's new brief and agent, and shows the brief once ended", async () => {
  const { store, call, trigger, anAgent } = await withTrigger();
  const { id } = await call("triggers_save", trigger);
  const log = new RunLog(store.db);
  const order = triggerOrder(store.db, triggersIn(store.db).get(id), {
    cause: "webhook",
    payload: "{}",
  });
  const runId = log.begin(order).id;
  log.update(runId, { status: "waiting" });

  await call("triggers_save", { ...trigger, id, brief: "New", assignee: anAgent("Two") });
  expect(log.workOf(runId)).toMatchObject({ brief: "New", agentIds: ["two"], payload: "{}" });
  await call("runs_stop", { runId });
  expect(await call("runs_get", { runId })).toMatchObject({ brief: "New", payload: "{}" });
});
