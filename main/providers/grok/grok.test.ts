import { expect, test } from "vitest";
import { aMachine } from "../fixtures.ts";
import { NOW, outline, sample, sampleText } from "../sample-fixtures.ts";
import { toAnswer } from "./batch.ts";
import { toScan } from "./gauges.ts";
import { grokLaunch } from "./launch.ts";
import { fromRpc, toModels } from "./reader.ts";
import { signInOf } from "./sign-in.ts";

test.each([
  ["weekly", ["weekly 42.7 01-04T09:41:40"]],
  ["percent-omitted-on-demand-spent", []],
  ["legacy-monthly", ["monthly 75 01-01T00:00:00"]],
  ["legacy-zero-limit", "unreadable"],
])("%s reads as %j", (name, reading) => {
  expect(outline(toScan(sample("grok", name), NOW))).toEqual(reading);
});

test("on-demand spend is overage, and an omitted percent is unknown", () => {
  const reply = sample("grok", "percent-omitted-on-demand-spent");
  expect(toScan(reply, NOW).reading.overage).toMatchObject({ spent: 10, limit: 25 });
  expect(outline(toScan(reply, Date.parse("2027-01-05")))).toEqual([]);
});

test("the CLI's replies", () => {
  const billing = JSON.parse(sampleText("grok", "rpc-weekly.txt").trim().split("\n").at(-1));
  expect(fromRpc(billing, NOW).reading).toMatchObject({
    plan: "SuperGrok",
    gauges: [{ usedPercent: 42.7 }],
  });
  expect(outline(fromRpc(sample("grok", "rpc-signed-out"), NOW))).toBe("signed-out");
  expect(toModels(sampleText("grok", "models.txt")).map(({ id }) => id)).toEqual([
    "grok-4.6",
    "grok-4.5",
  ]);
  expect(toAnswer(sampleText("grok", "headless-result.json"), "", "grok-4.6")).toEqual({
    text: "Done.",
    model: "grok-4.6",
    usage: { tokensIn: 120, tokensOut: 8 },
  });
  expect(toAnswer(sampleText("grok", "headless-result.json"), "", "grok-4.5").fault).toBe(
    "other-model",
  );
});

const SIGNED_IN = { "a/auth.json": sample("grok", "auth-with-api-key-entry") };

test("the subscription is taken, not the API key before it", () => {
  expect(signInOf(aMachine(SIGNED_IN).directories.from).subscription.email).toBe(
    "mara@example.com",
  );
});

test.each([
  ["a key beside a subscription", SIGNED_IN, { XAI_API_KEY: "k" }, false],
  ["a key while signed out", {}, { XAI_API_KEY: "k" }, true],
  ["another sign-in file", SIGNED_IN, { GROK_AUTH_PATH: "/x" }, true],
  [
    "a model with its own key",
    { ...SIGNED_IN, "a/config.toml": '[model.m]\nenv_key = "K"' },
    {},
    true,
  ],
])("%s: brings its own key", (_, files, env, bringsOwnKey) => {
  const { typed, directories } = aMachine(files);
  expect(grokLaunch.read(typed("-m m", env), directories.from).ownSignIn !== null).toBe(
    bringsOwnKey,
  );
});

test("where only products have a percent, their sum is the gauge", () => {
  const { config } = sample("grok", "percent-omitted-on-demand-spent");
  const productUsage = [{ usagePercent: 81 }, { usagePercent: 12 }, {}];

  expect(outline(toScan({ config: { ...config, productUsage } }, NOW))).toEqual([
    "weekly 93 01-04T09:41:40",
  ]);
});
