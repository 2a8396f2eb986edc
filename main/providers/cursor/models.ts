import type { ModelFamily, ModelLogic } from "#shared/quota/provider.ts";

export const FAMILIES: ModelFamily[] = [
  { id: "fable", label: "Fable", tier: "top" },
  { id: "opus", label: "Opus", tier: "strong" },
  { id: "gpt", label: "GPT", tier: "strong" },
  { id: "gemini", label: "Gemini", tier: "strong" },
  { id: "grok", label: "Grok", tier: "strong" },
  { id: "composer", label: "Composer", tier: "light" },
  { id: "sonnet", label: "Sonnet", tier: "light" },
  { id: "auto", label: "Auto", tier: "light" },
];

/** Cursor's own list of these has left out models that it bills there. */
const OWN_MODELS = /^(auto$|default$|composer-|cursor-|grok-|vega)/;

export const cursorModelLogic: ModelLogic = {
  familyOf: (model) => FAMILIES.find(({ id }) => model.toLowerCase().includes(id))?.id ?? null,
  drawsOn(model, pool, reading) {
    if (model === null || pool === "included") return true;
    const id = model.toLowerCase();
    const isOwn = OWN_MODELS.test(id) || reading?.modelsByPool?.auto?.includes(id);
    return pool === (isOwn ? "auto" : "api");
  },
  usualModel: "auto",
};
