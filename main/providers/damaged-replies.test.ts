import { isEqual } from "es-toolkit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FAILURE_KINDS } from "#shared/quota/account.ts";
import { HOUR } from "#shared/time.ts";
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

const fromClaude = (usage, now, plan = "max") =>
  claude.toScan({
    answer: { subscription_type: plan, rate_limits_available: true, rate_limits: usage },
    state: {},
    log: "",
    now,
  });

const fromSeat = (usage, now) => fromClaude(usage, now, "enterprise");
const fromCodex = (result, now) => codex.toScan(CODEX_WHO, { id: 3, result }, now);

// Each with every percent that its reply truly states, in one form or another.
const MAPPERS = [
  ["Claude", fromClaude, sample("claude", "usage-typical"), [12, 34, 56]],
  ["Codex", fromCodex, CODEX_LIMITS.result, [100, 63, 17]],
  ["Claude's seat", fromSeat, sample("claude", "usage-enterprise-seat"), [62.5]],
  ["Codex's seat", fromCodex, sample("codex", "limits-business-seat"), [84.52, 85, 3]],
  ["Grok's products", grok.toScan, sample("grok", "products-only"), [58]],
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
  // A provider can also keep its rows in its own folder.
  ...Object.values(import.meta.glob("./*/fixtures.ts", { eager: true })).flatMap(
    ({ REPLIES = [] }) => REPLIES,
  ),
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
  "config.productUsage.0": (junk) => JSON.stringify(junk) === "{}",
  "config.productUsage.1": (junk) => JSON.stringify(junk) === "{}",
  "config.productUsage.0.usagePercent": (junk) => junk === undefined,
  "config.productUsage.1.usagePercent": (junk) => junk === undefined,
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

function valueAt(value, path) {
  return path.reduce((part, key) => part[key], value);
}

function fieldsIn(reply) {
  return pathsIn(reply).filter((path) => {
    const value = valueAt(reply, path);
    return value === null || typeof value !== "object";
  });
}

const isTime = (path) => /reset|(Period|Cycle)\.?(start|end)$/i.test(path.slice(-2).join("."));

/** The same value as another server might write it. */
function otherForms(value, path) {
  const isNumber = typeof value === "number" || /^\d+(\.\d+)?$/.test(value);
  if (!isTime(path)) return isNumber ? [Number(value), String(value), ` ${value} `] : [];

  const at = isNumber ? Number(value) * (value < 1e11 ? 1000 : 1) : Date.parse(value);
  if (!(at > 1e12)) return [];
  const iso = new Date(at).toISOString();
  const inTokyo = new Date(at + 9 * HOUR).toISOString().replace("Z", "+09:00");
  return [at, String(at), at / 1000, iso, iso.replace("Z", ""), inTokyo];
}

test.for(MAPPERS)("%s: numbers and times read alike in any form", async ([, toScan, reply]) => {
  const rewrites = fieldsIn(reply).flatMap((path) =>
    otherForms(valueAt(reply, path), path).map((form) => [path, form]),
  );
  const { reading } = toScan(reply, NOW);

  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...rewrites), { minLength: 1 }), (chosen) => {
      const body = chosen.reduce((part, [path, form]) => damaged(part, path, form), reply);
      expect(toScan(body, NOW)).toMatchObject({ reading });
    }),
    { seed: 6, numRuns: 200 },
  );
});

/** These say what the whole reply is. */
const ENVELOPE = new Set(["status", "command.name", "enabled", "success"]);

test.for(MAPPERS)("%s: one odd field costs at most one gauge", async ([, toScan, reply]) => {
  const { gauges, overage } = toScan(reply, NOW).reading;
  const levels = (list) => list.map(({ pool, usedPercent }) => [pool, usedPercent]);
  const fields = fieldsIn(reply).filter((path) => !ENVELOPE.has(path.join(".")));

  await fc.assert(
    fc.property(fc.constantFrom(...fields), fc.constantFrom(...JUNK), (path, junk) => {
      const { reading } = toScan(damaged(reply, path, junk), NOW);
      const left = reading?.gauges ?? [];
      const lost = gauges.filter((gauge) => !left.some((other) => isEqual(gauge, other)));

      if (isTime(path)) expect(levels(left)).toEqual(levels(gauges));
      else if (path.at(-1) !== "limitName") expect(lost.length).toBeLessThanOrEqual(1);
      // Nor does paid use pass for switched off.
      if (overage && junk === QUOTED) expect(reading.overage).not.toBeNull();
    }),
    { seed: 6, numRuns: 600 },
  );
});

test.for(MAPPERS)("%s: any other JSON is a named failure", async ([, toScan]) => {
  await fc.assert(
    fc.property(fc.jsonValue(), (body) => {
      expect(FAILURE_KINDS).toContain(toScan(body, NOW).failure.kind);
    }),
    { seed: 6, numRuns: 200 },
  );
});
