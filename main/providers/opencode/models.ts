import type { AccountId } from "#shared/quota/account.ts";
import type { ModelFamily, ModelLogic } from "#shared/quota/provider.ts";

/** Both plans serve these. */
export const FAMILIES: ModelFamily[] = [
  { id: "glm", label: "GLM", tier: "strong" },
  { id: "glm-flash", label: "GLM Flash", tier: "light" },
];

/** By the name under which OpenCode keeps a plan's key, and which starts its models' ids. */
export const PLANS = new Map<string, AccountId>([
  ["opencode-go", "opencode:go"],
  ["zai-coding-plan", "opencode:zai"],
  ["zhipuai-coding-plan", "opencode:zai"],
]);

export function planOf(model: string): AccountId | null {
  return PLANS.get(model.split("/")[0] ?? "") ?? null;
}

export function familyOf(model: string): string | null {
  const [, flash] = /\/glm-[\d.]+(-flash)?$/.exec(model) ?? [null, null];
  if (flash === null) return null;
  return flash ? "glm-flash" : "glm";
}

export const opencodeModelLogic: ModelLogic = {
  familyOf,
  drawsOn: () => true,
  usualModel: "opencode-go/glm-5.3",
  plans: {
    planOf,
    modelOn(plan, listed) {
      const own = listed.filter(({ id }) => planOf(id) === plan);
      const prefix = [...PLANS].find(([, account]) => account === plan)?.[0];
      return (own.find(({ family }) => family === "glm") ?? own[0])?.id ?? `${prefix}/glm-5.3`;
    },
  },
};
