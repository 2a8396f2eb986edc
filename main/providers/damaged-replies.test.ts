import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FAILURE_KINDS } from "#shared/quota/account.ts";
import * as antigravity from "./antigravity/gauges.ts";
import * as claude from "./claude/scan-result.ts";
import * as codex from "./codex/scan-result.ts";
import * as cursor from "./cursor/gauges.ts";
import * as grok from "./grok/gauges.ts";
import * as kimi from "./kimi/gauges.ts";
import * as go from "./opencode/go-gauges.ts";
import * as zai from "./opencode/zai-gauges.ts";
import { NOW, sample, sampleText } from "./sample-fixtures.ts";

const [, CODEX_LIMITS, , CODEX_WHO] = sampleText(
  "codex",
  "app-server-account-and-rate-limits.jsonl",
)
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const fromClaude = (usage, now) =>
  claude.toScan({
    answer: { rate_limits_available: true, rate_limits: usage },
    state: {},
    log: "",
    now,
  });

// Each with every percent that its reply truly states, in one form or another.
const MAPPERS = [
  ["Claude", fromClaude, sample("claude", "usage-typical"), [12, 34, 56]],
  [
    "Codex",
    (result, now) => codex.toScan(CODEX_WHO, { id: 3, result }, now),
    CODEX_LIMITS.result,
    [100, 63, 17],
  ],
  ["Grok", grok.toScan, sample("grok", "weekly"), [42.7]],
  ["Grok's old form", grok.toScan, sample("grok", "legacy-monthly"), [75]],
  ["Kimi", kimi.toScan, sample("kimi", "both-forms"), [61.12, 61, 26.34, 26]],
  ["Kimi's server", kimi.fromLocalServer, sample("kimi", "local-server-usage"), [61.12, 26.34]],
  ["Cursor", cursor.toScan, sample("cursor", "three-groups"), [7.2, 45, 0.5, 34]],
  ["Cursor's summary", cursor.fromSummary, sample("cursor", "summary-enterprise"), [82, 30]],
  [
    "Antigravity",
    antigravity.toScan,
    sample("antigravity", "claude-week-spent-session-disabled"),
    [18, 75, 100],
  ],
  ["OpenCode Go", go.toScan, sample("opencode", "go-one-percent"), [1, 44, 23]],
  ["Z.AI", zai.toScan, sample("opencode", "zai-tokens-tools-full"), [35, 12]],
];

const QUOTED = "never-quote-this";
const JUNK = [
  undefined,
  null,
  "",
  " ",
  QUOTED,
  true,
  false,
  -1,
  "-1",
  NaN,
  Infinity,
  [],
  {},
  [null],
];

/** Leaving these out is how the provider itself says zero, so that is no damage. */
const MEANS_ZERO = {
  "config.creditUsagePercent": (junk) => junk === undefined,
  "config.used": (junk) => JSON.stringify(junk) === "{}",
  "config.used.val": (junk) => junk === undefined,
  "command.data.groups.1.buckets.1.disabled": (junk) => junk === undefined || junk === false,
};

function pathsIn(value, path = []) {
  const children = value && typeof value === "object" ? Object.entries(value) : [];
  return [path, ...children.flatMap(([key, child]) => pathsIn(child, [...path, key]))];
}

function damaged(value, [key, ...rest], junk) {
  if (key === undefined) return junk;
  if (!value || typeof value !== "object") return value;
  return Object.assign(structuredClone(value), { [key]: damaged(value[key], rest, junk) });
}

function expectSound({ reading, failure }, truths) {
  if (!reading) {
    expect(FAILURE_KINDS).toContain(failure.kind);
    expect(failure.message).not.toContain(QUOTED);
  }
  for (const { usedPercent, resetsAt } of reading?.gauges ?? []) {
    expect(truths).toContain(usedPercent);
    expect(resetsAt === null || resetsAt > NOW).toBe(true);
  }
}

test.for(MAPPERS)(
  "%s: a damaged reply is a true reading or a named failure",
  async ([, toScan, reply, truths]) => {
    const damage = fc
      .tuple(fc.constantFrom(...pathsIn(reply)), fc.constantFrom(...JUNK))
      .filter(([path, junk]) => !MEANS_ZERO[path.join(".")]?.(junk));
    const outcomes = new Set();

    await fc.assert(
      fc.property(fc.array(damage, { minLength: 1, maxLength: 3 }), (damages) => {
        const scan = toScan(
          damages.reduce((body, [path, junk]) => damaged(body, path, junk), reply),
          NOW,
        );
        expectSound(scan, truths);
        outcomes.add(scan.reading ? "read" : "failed");
      }),
      { seed: 6, numRuns: 1500 },
    );
    expect(outcomes).toEqual(new Set(["read", "failed"]));
  },
);

test.for(MAPPERS)("%s: any other JSON is a named failure", async ([, toScan]) => {
  await fc.assert(
    fc.property(fc.jsonValue(), (body) => {
      expect(FAILURE_KINDS).toContain(toScan(body, NOW).failure.kind);
    }),
    { seed: 6, numRuns: 200 },
  );
});
