import type { ModelFamily, ModelLogic } from "#shared/quota/provider.ts";

export const FAMILIES: ModelFamily[] = [
  { id: "k3", label: "K3", tier: "strong" },
  { id: "kimi-for-coding", label: "Kimi for Coding", tier: "light" },
];

export const kimiModelLogic: ModelLogic = {
  familyOf: (model) => FAMILIES.find(({ id }) => model.toLowerCase().includes(id))?.id ?? null,
  drawsOn: () => true,
  usualModel: "kimi-code/kimi-for-coding",
};
