import { Action, Condition, RuleInput } from "./rule.ts";

const FIELDS = [
  ...[RuleInput, Condition, ...Action.options].flatMap(({ shape }) => Object.keys(shape)),
  "source",
  "targetModel",
  "targetEffort",
  "ruleId",
  "position",
];

const WORDS =
  "provider accountId pool window comparator kind scope launchModels effort source targetEffort".split(
    " ",
  );
const NUMBERS = ["percent", "withinMinutesOfReset", "position"];
const SWITCHES = ["enabled", "allowPaid", "acceptTargetSettings"];
/** As the gauges are labelled. */
const WINDOWS = new Map([
  ["day", "daily"],
  ["week", "weekly"],
  ["month", "monthly"],
]);
const MAX_DEPTH = 4;

/**
 * Takes a rule as people type it ("Claude", "99 %", `account_id`) to the format's own spelling.
 * What it does not recognise stays, for the checks to name.
 */
export function tidyRule(rule: unknown): unknown {
  return tidy(rule, "", 0);
}

function tidy(value: unknown, field: string, depth: number): unknown {
  if (typeof value === "string") return tidyText(value, field);
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return value;
  if (Array.isArray(value)) return value.map((item) => tidy(item, "", depth + 1));

  const entries = Object.entries(value).map(([key, item]): [string, unknown] => {
    const plain = key.toLowerCase().replaceAll(/[\s_-]/g, "");
    const known = FIELDS.find((name) => name.toLowerCase() === plain);
    // Two spellings of one field must not silently become one.
    const name = known && !(known !== key && known in value) ? known : key;
    return [name, tidy(item, name, depth + 1)];
  });
  return Object.fromEntries(entries);
}

function tidyText(text: string, field: string): unknown {
  const plain = text.trim().toLowerCase();
  if (field === "window" && WINDOWS.has(plain)) return WINDOWS.get(plain);
  if (WORDS.includes(field)) return plain.replaceAll(/[\s_]+/g, "-");
  if (NUMBERS.includes(field) && /^\d+([.,]\d{1,2})?\s*%?$/.test(plain))
    return parseFloat(plain.replace(",", "."));
  return SWITCHES.includes(field) && ["true", "false"].includes(plain) ? plain === "true" : text;
}
