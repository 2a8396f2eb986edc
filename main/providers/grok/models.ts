import type { ModelFamily, ModelLogic } from "#shared/quota/provider.ts";

export const FAMILIES: ModelFamily[] = [{ id: "grok", label: "Grok", tier: "strong" }];

export const EFFORTS = ["low", "medium", "high", "xhigh"];

export const grokModelLogic: ModelLogic = {
  familyOf: (model) => (/^grok/i.test(model) ? "grok" : null),
  drawsOn: () => true,
  usualModel: "grok",
};
