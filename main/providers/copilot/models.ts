import type { ModelFamily, ModelLogic } from "#shared/quota/provider.ts";

export const FAMILIES: ModelFamily[] = [
  { id: "fable", label: "Fable", tier: "top" },
  { id: "astra", label: "Astra", tier: "top" },
  { id: "opus", label: "Opus", tier: "strong" },
  { id: "sol", label: "Sol", tier: "strong" },
  { id: "sonnet", label: "Sonnet", tier: "light" },
  { id: "luna", label: "Luna", tier: "light" },
  { id: "haiku", label: "Haiku", tier: "light" },
  { id: "gpt", label: "GPT", tier: "light" },
  { id: "gemini", label: "Gemini", tier: "light" },
  { id: "auto", label: "Auto", tier: "light" },
];

/** Those that every model with efforts takes. The CLI will not start with one that its model lacks. */
export const EFFORTS = ["low", "medium", "high"];

export const copilotModelLogic: ModelLogic = {
  familyOf: (model) => FAMILIES.find(({ id }) => model.toLowerCase().includes(id))?.id ?? null,
  drawsOn: () => true,
  usualModel: "sonnet",
};
