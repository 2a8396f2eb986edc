import * as fc from "fast-check";
import { expect, test } from "vitest";
import { obstacleAt } from "#shared/rules/room.ts";
import { NOW, outline } from "../sample-fixtures.ts";
import { authIn } from "./fixtures.ts";
import { frameOf, frameReader } from "./frames.ts";
import { fromUser, toScan } from "./gauges.ts";
import { copilotModelLogic } from "./models.ts";
import { toModels } from "./reader.ts";

const as = (type, name, more = {}) => ({ authInfo: { ...authIn(name).authInfo, type }, ...more });
const premium = (bucket) => ({ quota_snapshots: { premium_interactions: bucket } });
const REFUSED = { authErrors: ["Failed to fetch OAuth user login (401): GitHub returned: Bad"] };

test.for([
  ["credits", ["monthly 42.7 01-01T00:00:00"], { plan: "individual", overage: null }],
  ["overage", ["monthly 100 01-01T00:00:00"], { overage: { unit: "requests", spent: 12 } }],
  ["free", ["monthly 25 01-01T00:00:00"], { plan: "free", refusal: null }],
  ["unlimited", [], { plan: "business", overage: { unit: "credits" } }],
])("the sample %s", ([name, gauges, rest]) => {
  const scan = toScan(as("user", name), NOW);
  expect(outline(scan)).toEqual(gauges);
  expect(scan).toMatchObject({ reading: rest, identity: { email: "sample-user" } });
});

test("a keyring that cannot be opened is named, and is no outage at GitHub", () => {
  const authErrors = ["Saved sign-in could not be read from credential storage."];
  expect(toScan({ authErrors }, 0).failure).toEqual({
    kind: "unreachable",
    message: expect.stringContaining("keyring"),
  });
});

test.for([
  ["an outage", authIn("outage"), "unreachable"],
  ["no network", { authErrors: ["network fetch failed"] }, "unreachable"],
  ["a throttle", { authErrors: ["Failed (403): API rate limit exceeded"] }, "throttled"],
  ["nobody", {}, "signed-out"],
  ["a refused token", REFUSED, "signed-out"],
  ["a variable's login", authIn("credits"), "signed-out"],
  ["gh's login", as("gh-cli", "credits"), "signed-out"],
  ["gh's, after a refusal", as("gh-cli", "credits", REFUSED), "signed-out"],
  ["gh's, in an outage", as("gh-cli", "credits", authIn("outage")), "unreachable"],
  ["no result", undefined, "unreadable"],
])("%s gives no figure and no identity", ([, result, kind]) => {
  expect(toScan(result, NOW)).toEqual({ failure: { kind, message: expect.any(String) } });
});

test.for([
  [
    "the older free plan",
    {
      monthly_quotas: { chat: 50 },
      limited_user_quotas: { chat: 10 },
      limited_user_reset_date: "2027-01-14",
    },
    ["monthly 80 01-14T00:00:00"],
  ],
  ["counts with no percent", premium({ entitlement: 300, remaining: 75 }), ["monthly 75"]],
  [
    "a reset of zero",
    { ...premium({ percent_remaining: 9 }), quota_reset_date_utc: 0 },
    ["monthly 91"],
  ],
  ["an entitlement with no level", premium({ entitlement: 300 }), "unreadable"],
  ["no entitlement", premium({ entitlement: 0, percent_remaining: 100 }), "unreadable"],
  ["no snapshots", {}, "unreadable"],
])("%s", ([, user, expected]) => {
  expect(outline(fromUser(user, NOW))).toEqual(expected);
});

test.for([
  ["is unlimited", { unlimited: true, overage_permitted: true }],
  ["is given nothing", { entitlement: 0, overage_permitted: true }],
  ["has an odd level", { entitlement: 300, percent_remaining: "?", overage_permitted: true }],
  ["has an odd switch", { unlimited: true, overage_permitted: "?" }],
])("a seat that may be billed and %s is no place for work", ([, bucket]) => {
  const account = { id: "copilot:default", failure: null, ...fromUser(premium(bucket), NOW) };
  const demand = { model: null, logic: copilotModelLogic, allowPaid: false, now: NOW };
  expect(obstacleAt(account, demand)).toMatchObject({ kind: "may-bill" });
});

test("a seat whose shared budget is spent refuses work", () => {
  const { reading } = fromUser(premium({ unlimited: true, has_quota: false }), NOW);
  expect(reading).toMatchObject({ gauges: [], refusal: expect.stringContaining("used up") });
});

test("models come newest first, without those that a policy forbids or that make no sense", () => {
  const models = [
    { id: "claude-opus-4.8", supportedReasoningEfforts: ["low"] },
    { id: "claude-opus-4.10", name: "Opus", supportedReasoningEfforts: 7 },
    { id: "gpt-6-sol", policy: { state: "disabled" } },
    null,
  ];
  expect(toModels({ models })).toEqual([
    { id: "claude-opus-4.10", label: "Opus", family: "opus", efforts: [] },
    { id: "claude-opus-4.8", label: "claude-opus-4.8", family: "opus", efforts: ["low"] },
  ]);
});

test("messages are whole wherever the stream is cut", async () => {
  const messages = [{ a: "é語" }, { b: "Content-Length: 3" }];
  const stream = Buffer.from(`noise\n${messages.map(frameOf).join("")}`);
  await fc.assert(
    fc.property(fc.array(fc.nat(stream.length)), (cuts) => {
      const read = frameReader();
      const ends = [...cuts.toSorted((a, b) => a - b), stream.length];
      const texts = ends.flatMap((end, n) => read(stream.subarray(ends[n - 1] ?? 0, end)));
      expect(texts.map((text) => JSON.parse(text))).toEqual(messages);
    }),
    { seed: 17 },
  );
});
