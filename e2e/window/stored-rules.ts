import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "#e2e/support/app.ts";
import type { Sandbox } from "#e2e/support/sandbox.ts";
import type { Rule, RuleInput } from "#shared/rules/rule.ts";

/** Replaces the rules from the command line. */
export async function importRules(box: Sandbox, rules: RuleInput[]): Promise<void> {
  const file = join(box.root, "rules.json");
  writeFileSync(file, JSON.stringify(rules));
  expect(await box.spillway(["rules", "import", file])).toMatchObject({ code: 0 });
}

export async function storedRules(box: Sandbox): Promise<Rule[]> {
  return JSON.parse((await box.spillway(["rules", "export"])).stdout);
}

export function claudeRule(name: string, percent: number, action: RuleInput["action"]): RuleInput {
  return { id: `at-${percent}`, name, condition: { provider: "claude", percent }, action };
}

export const BLOCK = { kind: "block-launch" } as const;
export const TO_CODEX = { kind: "adjust-launch", provider: "codex" } as const;
