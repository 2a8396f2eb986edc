import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { connectMcp, type McpClient } from "#e2e/support/mcp-client.ts";
import { test as base, expect } from "#e2e/support/test.ts";

const test = base.extend<{ mcp: McpClient }>({
  mcp: async ({ box }, use) => {
    box.signIn("claude", { session: 92, models: { Fable: 56 } });
    box.signIn("codex");
    const mcp = await connectMcp(box);
    await use(mcp);
    await mcp.close();
  },
});

const BLOCK = { condition: { provider: "claude", percent: 90 }, action: { kind: "block-launch" } };

test("lists its tools with their hints, and no other operation can be called", async ({ mcp }) => {
  const named = (hint: "readOnlyHint" | "destructiveHint", value: boolean) =>
    mcp.tools.filter(({ annotations }) => annotations?.[hint] === value).map(({ name }) => name);

  expect(named("readOnlyHint", true)).toEqual(
    expect.arrayContaining([
      "usage_overview",
      "quota_rules_list",
      "launch_explain",
      "settings_get",
    ]),
  );
  expect(named("readOnlyHint", false)).toEqual([
    "quota_rules_save",
    "quota_rules_delete",
    "keep_working_set",
    "running_move",
    "running_hand_over",
    "running_stay",
    "settings_set",
  ]);
  expect(named("destructiveHint", true)).toEqual(["quota_rules_delete", "settings_set"]);
  expect(JSON.stringify(mcp.tools)).not.toContain('"pattern"');
  expect(await mcp.refusal("shims_install")).toContain("cannot be called from here");
  expect(await mcp.refusal("constructor")).toContain("no operation");
});

test("its schemas suit a strict checker of JSON Schema 2020-12, and one of draft-07", ({ mcp }) => {
  const schemas = mcp.tools.flatMap(({ inputSchema, outputSchema }) => [inputSchema, outputSchema]);
  expect(schemas.length).toBeGreaterThan(20);
  for (const Checker of [Ajv2020, Ajv]) {
    const checker = new Checker({ strict: true, formats: { "date-time": true, date: true } });
    for (const schema of schemas) expect(() => checker.compile(schema)).not.toThrow();
  }
});

test("a seat's allowance, a refusal and yen pass the tools' own schemas", async ({ box, mcp }) => {
  const extra_usage = {
    is_enabled: true,
    used_credits: 7600,
    monthly_limit: 8000,
    currency: "JPY",
  };
  box.signIn("claude", { plan: "enterprise", usageBody: { extra_usage } });
  box.signIn("codex", { usageBody: { plan_type: "team", spend_control: { reached: true } } });
  await mcp.call("quota_rules_save", BLOCK);
  await mcp.call("quota_rules_save", { ...BLOCK, condition: { provider: "codex", percent: 90 } });

  const allowance = { unit: "JPY", used: 7600, limit: 8000 };
  expect((await mcp.call("usage_overview")).accounts[0].gauges).toMatchObject([{ allowance }]);
  expect((await mcp.call("quota_rules_list")).rules).toMatchObject([
    { status: { state: "firing", gauge: { allowance } } },
    { status: { state: "firing", gauge: { refusal: "spend cap reached" } } },
  ]);
  for (const command of [["claude"], ["codex"]])
    expect(await mcp.call("launch_explain", { command })).toMatchObject({ outcome: "blocked" });
});

test("reads the gauges with no app running, and not again while they are fresh", async ({
  box,
  mcp,
}) => {
  const { accounts } = await mcp.call("usage_overview");
  const { providers } = await mcp.call("quota_rules_list");

  expect(accounts[0].gauges).toMatchObject([
    { window: "session", pool: null, usedPercent: 92 },
    { window: "weekly", pool: null, usedPercent: 20 },
    { window: "weekly", pool: "fable", usedPercent: 56 },
  ]);
  expect(providers[0].accounts).toMatchObject([{ id: "claude:default" }]);
  expect(providers[0].pools).toContainEqual({ id: "fable", label: "Fable" });
  expect(box.standIn.account("claude").usageRequests()).toHaveLength(1);
});

test("a saved rule is explained, obeyed, recorded, and gone once deleted", async ({ box, mcp }) => {
  const { rule } = await mcp.call("quota_rules_save", { name: "Stop", ...BLOCK });

  const explained = await mcp.call("launch_explain", { command: ["claude", "-p", "hi"] });
  expect(explained).toMatchObject({ outcome: "blocked", ruleIds: [rule.id] });
  expect(await box.spillway(["run", "--", "claude", "-p", "hi"])).toMatchObject({ code: 75 });
  expect((await box.json(["activity"])).entries).toContainEqual(
    expect.objectContaining({ summary: 'Rule "Stop" saved', origin: "mcp" }),
  );

  await mcp.call("quota_rules_delete", { ruleId: rule.id });
  expect(await box.spillway(["run", "--", "claude", "-p", "hi"])).toMatchObject({ code: 0 });
});

test("says how much of a job the gauges can afford, before it starts", async ({ mcp }) => {
  const job = { items: 100, account: "claude:default", percentPerItem: 1, replay: 0, safety: 1 };

  expect(await mcp.call("admission_plan", job)).toMatchObject({ unit: "percent", headroom: 8 });
});

test("a change touches only the fields passed", async ({ mcp }) => {
  const modelMap = [{ source: "fable", targetModel: "gpt-6-astra", targetEffort: "xhigh" }];
  await mcp.call("quota_rules_save", BLOCK);
  const { rule } = await mcp.call("quota_rules_save", {
    name: "Overflow",
    condition: { provider: "claude", window: "weekly", percent: 99, second: { percent: 50 } },
    action: { kind: "adjust-launch", provider: "codex", scope: "manual", modelMap },
  });
  const change = async (fields: object) =>
    (await mcp.call("quota_rules_save", { ruleId: rule.id, ...fields })).rule;

  expect(await change({ condition: { percent: 80 }, position: 1 })).toMatchObject({
    name: "Overflow",
    position: 1,
    condition: { ...rule.condition, percent: 80 },
    action: rule.action,
  });
  expect((await change({ action: { modelMap: null } })).action).toEqual({
    ...rule.action,
    modelMap: null,
  });
});

test("an error says what to mend, and nothing is stored", async ({ mcp }) => {
  const { rule } = await mcp.call("quota_rules_save", BLOCK);
  const before = await mcp.call("settings_get");
  const ruleId = rule.id;

  for (const [input, says] of [
    [{ ruleId, condition: { percent: 150 } }, /condition\.percent: .*1 to 100/],
    [{ ruleId, condition: { accountId: "claude:x" } }, /condition\.accountId: .*claude:default/],
    [{ ruleId, condition: { pool: "gpt" } }, /condition\.pool: .*fable/],
    [{ ruleId, condition: { threshold: 5 } }, /condition\.threshold: is not a field/],
    [{ ruleId, action: { model: "haiku" } }, /action\.model: is not a field/],
    [{ ruleId: "nope", enabled: false }, new RegExp(`"nope".*${ruleId}`)],
    [{ condition: BLOCK.condition }, /action: is required/],
  ] as const) {
    expect(await mcp.refusal("quota_rules_save", input)).toMatch(says);
  }
  expect(await mcp.call("settings_get")).toEqual(before);
});

test("the two settings are replaced whole, all or nothing, and never over a newer change", async ({
  mcp,
}) => {
  const first = await mcp.call("settings_set", {
    quotaRules: [{ id: "a", ...BLOCK }],
    usageAlerts: { thresholds: [90, 50] },
  });
  expect(first).toMatchObject({ quotaRules: [{ id: "a" }], usageAlerts: { thresholds: [50, 90] } });
  expect(await mcp.call("settings_set", first)).toEqual(first);

  const unknown = { ...BLOCK, condition: { provider: "nope", percent: 5 } };
  const halfBad = { quotaRules: [BLOCK, unknown], usageAlerts: { enabled: false } };
  expect(await mcp.refusal("settings_set", halfBad)).toContain("rule 2, condition.provider");
  expect(await mcp.refusal("settings_set", { ntfy: null })).toContain("ntfy: is not a field");
  expect(await mcp.refusal("settings_set")).toContain("Pass quotaRules");
  expect(await mcp.call("settings_get")).toEqual(first);

  await mcp.call("quota_rules_save", BLOCK);
  expect(await mcp.refusal("settings_set", first)).toContain("changed after you read them");
  expect((await mcp.call("settings_get")).quotaRules).toHaveLength(2);
});

test("answers what was asked before stdin closed, past a line that is not JSON", async ({
  box,
}) => {
  box.signIn("claude");
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "usage_overview" } };

  const { code, stdout } = await box.spillway(["mcp"], { input: `{\n${JSON.stringify(call)}\n` });

  expect(code).toBe(0);
  expect(JSON.parse(stdout).result.structuredContent.accounts[0].status).toBe("ok");
});

test("settings that cannot be read are not handed to `mcp add`", async ({ box }) => {
  box.signIn("claude");
  const file = join(box.home, ".claude.json");
  writeFileSync(file, "{ half");

  const { code, stderr } = await box.spillway(["mcp", "add", "claude"]);

  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining("cannot be read") });
  expect(box.calls()).toEqual([]);
  expect(readFileSync(file, "utf8")).toBe("{ half");
});

test("a CLI that adds nothing is not reported as done", async ({ box }) => {
  box.signIn("codex");
  writeFileSync(join(box.clisDir, "codex"), "#!/bin/sh\n");

  const { code, stderr } = await box.spillway(["mcp", "add", "codex"]);

  expect(code).toBe(1);
  expect(stderr).toContain("To see why, run: codex mcp add spillway --env");
});

test("launch_explain names the field when a command comes as one string", async ({ mcp }) => {
  expect(await mcp.refusal("launch_explain", { command: ["claude -p hi"] })).toMatch(
    /^command: .* first word .* agy/,
  );
});

base("a hung CLI is waited for once, and shows as being read", async ({ box }) => {
  box.signIn("claude");
  box.fake("claude", { usage: "hang" });
  const mcp = await connectMcp(box);
  const { accounts } = await mcp.call("usage_overview");
  expect(accounts[0]).toMatchObject({ id: "claude:default", scanning: true, failure: null });
  await mcp.close();
});
