import { DatabaseSync } from "@photostructure/sqlite";
import { expect, test } from "vitest";
import { aMachine } from "../fixtures.ts";
import { NOW, outline, sample, sampleText } from "../sample-fixtures.ts";
import { toAnswer } from "./batch.ts";
import * as go from "./go-gauges.ts";
import { keyOf } from "./keys.ts";
import { opencodeLaunch } from "./launch.ts";
import * as zai from "./zai-gauges.ts";

test.each([
  [
    "go-one-percent",
    ["session 1 12-31T17:12:47", "weekly 44 01-04T00:00:00", "monthly 23 01-19T06:25:50"],
  ],
  [
    "go-week-spent-session-idle",
    ["session 0", "weekly 100 01-04T00:00:00", "monthly 61 01-19T06:25:50"],
  ],
  ["zai-tokens-tools-full", ["session 35 12-31T16:02:31", "weekly 12 01-05T03:10:05"]],
  ["zai-credits-session-idle", ["session 0", "weekly 96 01-02T09:44:19"]],
  ["zai-http-200-bad-key", "signed-out"],
  ["zai-http-200-no-plan", "signed-out"],
])("%s reads as %j", (name, reading) => {
  const { toScan } = name.startsWith("go") ? go : zai;
  expect(outline(toScan(sample("opencode", name), NOW))).toEqual(reading);
});

test("the database's active key comes before a replaced one, and before the file's", () => {
  const { from } = aMachine({ "a/auth.json": sample("opencode", "auth") }).directories;
  const keys = () => ["opencode-go", "zai-coding-plan", "openai"].map((name) => keyOf(from, name));
  expect(keys()).toEqual(["sk-FAKE-go", "FAKE.zai", undefined]);

  const db = new DatabaseSync(`${from}/opencode.db`);
  db.exec(`CREATE TABLE credential (integration_id, active, value);
    INSERT INTO credential VALUES ('opencode-go', 1, '{"key":"new"}'), ('opencode-go', 0, '{"key":"old"}')`);
  db.close();
  expect(keys()).toEqual(["new", "FAKE.zai", undefined]);
});

test("the terminal's effort joins the user's own inline settings", () => {
  const { typed, directories } = aMachine();
  const invocation = typed("-m p/m", { OPENCODE_CONFIG_CONTENT: '{"share":"disabled"}' });
  const { env } = opencodeLaunch.withModel(invocation, { model: null, effort: "low" });
  expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT)).toEqual({
    share: "disabled",
    agent: { build: { model: "p/m", variant: "low" } },
  });
  expect(opencodeLaunch.read({ ...invocation, env }, directories.from).effort).toBe("low");
});

test("a headless result", () => {
  expect(toAnswer(sampleText("opencode", "run-json.txt"), "", "p/m")).toEqual({
    text: "Done.",
    model: "p/m",
    usage: { tokensIn: 120, tokensOut: 8 },
  });
});
