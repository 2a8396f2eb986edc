import type { ModelFamily, ModelLogic } from "#shared/quota/provider.ts";

export const FAMILIES: ModelFamily[] = [
  { id: "argon", label: "Gemini Argon", tier: "top" },
  { id: "pro", label: "Gemini Pro", tier: "strong" },
  { id: "flash", label: "Gemini Flash", tier: "light" },
  { id: "opus", label: "Opus", tier: "strong" },
  { id: "sonnet", label: "Sonnet", tier: "light" },
  { id: "gpt", label: "GPT", tier: "light" },
];

export const STANDING_POOLS = ["gemini", "claude-gpt"];

/** Without versions, so that an id and a label such as "Gemini 3.1 Pro (High)" read alike. */
export function wordsOf(name: string): string[] {
  return name.toLowerCase().match(/[a-z]+/g) ?? [];
}

export const antigravityModelLogic: ModelLogic = {
  familyOf: (model) => FAMILIES.find(({ id }) => wordsOf(model).includes(id))?.id ?? null,
  drawsOn(model, pool, reading) {
    const words = wordsOf(model ?? "gemini");
    // A model has a group of its own on some plans only, so the reading decides.
    const own = reading?.gauges.find(
      (gauge) =>
        gauge.pool !== null &&
        !STANDING_POOLS.includes(gauge.pool) &&
        wordsOf(gauge.pool).every((word) => words.includes(word)),
    );
    const isThirdParty = words.includes("claude") || words.includes("gpt");
    return pool === (own?.pool ?? (isThirdParty ? "claude-gpt" : "gemini"));
  },
  usualModel: "gemini",
};
