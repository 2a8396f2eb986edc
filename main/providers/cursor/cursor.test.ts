import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { aMachine } from "../fixtures.ts";
import { subjectOf } from "../reply-parts.ts";
import { NOW, outline, sample, sampleText } from "../sample-fixtures.ts";
import { toAnswer } from "./batch.ts";
import { fromRequestCount, fromSummary, toScan } from "./gauges.ts";
import { cursorModelLogic } from "./models.ts";
import { signInDirectory, tokenFile } from "./places.ts";
import { toModels } from "./reader.ts";
import { fromKeychain } from "./token.ts";

const groups = (...percents) =>
  ["included", "auto", "api"].map(
    (pool, index) => `${pool} monthly ${percents[index]} 01-14T08:30:22`,
  );

test.each([
  ["three-groups", groups(7.2, 0.5, 34)],
  ["spend-over-limit-api-full", groups(28, 10, 100)],
  ["free-no-limit", groups(0, 0, 0)],
  ["no-plan-usage", "unreadable"],
])("%s reads as %j", (name, reading) => {
  expect(outline(toScan(sample("cursor", name), NOW))).toEqual(reading);
});

test("the other kinds of plan", () => {
  const summary = fromSummary(sample("cursor", "summary-enterprise"), NOW);
  expect(outline(summary)).toEqual(["included monthly 82 01-01T00:00:00"]);
  expect(summary.reading.overage).toMatchObject({ spent: 0, limit: null });
  expect(
    outline(fromRequestCount({ "gpt-4": { numRequests: 50, maxRequestUsage: 500 } }, NOW)),
  ).toEqual(["included monthly 10"]);
  expect(outline(toScan({ planUsage: { totalSpend: 100, limit: 400 } }, NOW))).toEqual([
    "included monthly 25",
  ]);
  expect(outline(toScan({ enabled: false }, NOW))).toBe("signed-out");
});

const poolsOf = (model, reading = null) =>
  ["included", "auto", "api"]
    .filter((pool) => cursorModelLogic.drawsOn(model, pool, reading))
    .join();

test("each listed model draws on the included usage and on one group", () => {
  const models = toModels(sampleText("cursor", "models.txt"));
  expect(models.map(({ id }) => poolsOf(id))).toEqual([
    ...Array(4).fill("included,auto"),
    ...Array(3).fill("included,api"),
  ]);
  expect([models[0].label, models[3].label]).toEqual(["Auto", "Grok 4.7 Low Fast"]);
  expect(poolsOf(null)).toBe("included,auto,api");

  const { reading } = toScan(
    { planUsage: { autoPercentUsed: 1 }, autoBucketModels: ["Novel-1"] },
    NOW,
  );
  expect(poolsOf("novel-1", reading)).toBe("included,auto");
});

test.each([
  ["linux", {}, "/h/.config/cursor/auth.json"],
  ["linux", { XDG_CONFIG_HOME: "/x" }, "/x/cursor/auth.json"],
  ["windows", { APPDATA: "/roaming" }, "/roaming/Cursor/auth.json"],
  ["macos", {}, null],
  ["macos", { AGENT_CLI_CREDENTIAL_STORE: "file" }, "/h/.cursor/auth.json"],
])("on %s with %j the token is in %s", (on, variables, file) => {
  const env = { HOME: "/h", ...variables };
  expect(tokenFile(signInDirectory(env, on), env, on)).toBe(file);
});

test.each([
  ['echo "$7"', "/h/Library/Keychains/login.keychain-db"],
  [
    "echo 'The specified item could not be found in the keychain.' >&2; exit 44",
    { failure: expect.objectContaining({ kind: "signed-out" }) },
  ],
  ["exit 128", { failure: expect.objectContaining({ kind: "unreachable" }), retryAfter: Infinity }],
])("a keychain that does `%s`", async (script, outcome) => {
  const { root } = aMachine({ security: `#!/bin/sh\n${script}` });
  const program = join(root, "security");
  chmodSync(program, 0o755);
  expect(
    await fromKeychain({
      program,
      env: { HOME: "/h" },
      cwd: root,
      signal: new AbortController().signal,
    }),
  ).toEqual(outcome);
});

test("the token's owner, and a headless result", () => {
  expect(subjectOf(sample("cursor", "auth").accessToken)).toBe("auth0|user_FAKE01");
  expect(toAnswer(JSON.stringify(sample("cursor", "headless-result")), "", null)).toEqual({
    text: "Done.",
    model: null,
    usage: { tokensIn: 120, tokensOut: 8 },
  });
  expect(toAnswer("", "Error: You've hit your usage limit", null).fault).toBe("limit");
});
