import type { ModelFamily, ModelLogic } from "#shared/quota/provider.ts";

export const FAMILIES: ModelFamily[] = [
  { id: "astra", label: "Astra", tier: "top" },
  { id: "sol", label: "Sol", tier: "strong" },
  { id: "terra", label: "Terra", tier: null },
  { id: "luna", label: "Luna", tier: "light" },
  { id: "spark", label: "Spark", tier: null },
];

/** The word that ends a slug or a limit's name: "spark" for "GPT-5.3-Codex-Spark-Preview". */
export function familyOf(name: string): string | null {
  return /([a-z]+)(-preview)?(-\d{4}-\d\d-\d\d)?$/.exec(name.toLowerCase())?.[1] ?? null;
}

export const codexModelLogic: ModelLogic = {
  familyOf,
  drawsOn: (model, pool) => model === null || [familyOf(model), model.toLowerCase()].includes(pool),
  usualModel: "astra",
};
