import type { ModelFamily, ModelLogic } from "#shared/quota/provider.ts";

export const FAMILIES: ModelFamily[] = [
  { id: "fable", label: "Fable", tier: "top" },
  { id: "opus", label: "Opus", tier: "strong" },
  { id: "sonnet", label: "Sonnet", tier: "light" },
  { id: "haiku", label: "Haiku", tier: "light" },
];

export const EFFORTS = ["low", "medium", "high", "xhigh", "max"];

/** Aliases that leave the choice to the CLI. */
const UNCHOSEN = /^(default|best)(\[|$)/i;

export const claudeModelLogic: ModelLogic = {
  familyOf: (model) => FAMILIES.find(({ id }) => model.toLowerCase().includes(id))?.id ?? null,
  drawsOn(model, pool) {
    if (model === null || UNCHOSEN.test(model)) return true;
    // "opusplan" plans on Opus and works on Sonnet.
    return model.toLowerCase().replace("opusplan", "opus sonnet").includes(pool);
  },
  usualModel: "opus",
};
