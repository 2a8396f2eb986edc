import { join } from "node:path";
import { expect, test } from "vitest";
import { aMachine } from "../fixtures.ts";
import { textPart } from "../history/conversation.ts";
import { NewFiles } from "../history/new-files.ts";
import { stepsOf } from "../history/steps.ts";
import * as history from "./history.ts";
import { followSession } from "./run-so-far.ts";
import * as tokenLogs from "./token-logs.ts";

const AT = "2027-01-01T08:00:00.000Z";
const PIXEL = "iVBORw0KGgoAAAANSUhEUg==";

/** A conversation "c" of these rows. Text stands as it is. */
function logOf(...events) {
  const rows = [["session.start", { context: { cwd: "/p" } }], ...events].map((event, n) => {
    if (typeof event === "string") return event;
    const [type, data, more] = event;
    return JSON.stringify({ type, data, id: `row-${n}`, timestamp: AT, ...more });
  });
  const { directories } = aMachine({ "a/session-state/c/events.jsonl": `${rows.join("\n")}\n` });
  const directory = directories.from;
  return { directory, log: join(directory, "session-state/c/events.jsonl") };
}

const asked = (content, more) => ["user.message", { content, ...more }];
const said = (content, more) => ["assistant.message", { content, ...more }];
const failed = (errorType, errorCode) => ["session.error", { errorType, errorCode }];
const usage = (outputTokens, more) => ({
  inputTokens: 30,
  cacheReadTokens: 20,
  outputTokens,
  ...more,
});
const record = (...given) => [
  "session.usage_record",
  { usage: { model: "m", ...usage(...given) } },
];
const shutdown = (total) => ["session.shutdown", { modelMetrics: { m: { usage: usage(total) } } }];
const outline = (turns) =>
  Array.from(stepsOf(turns.entries()), (step) =>
    [step.kind, step.text ?? step.parts.map((part) => part.text ?? part.base64())].flat().join(" "),
  );

test.for([
  ["each reply, and not the total again", [record(4), record(5), shutdown(9)], [4, 5]],
  ["an older version's totals, through a resume", [shutdown(4), shutdown(4), shutdown(9)], [4, 5]],
  ["totals, then replies after an update", [shutdown(4), record(5), shutdown(9)], [4, 5]],
  ["nothing that a key paid for", [record(4, { isByok: true }), shutdown(4)], []],
  ["past a torn row", ['{"type":"session.usage_record","data":{"us', record(5)], [5]],
])("tokens: %s", async ([, events, outputs]) => {
  const { replies } = await tokenLogs.read(logOf(...(events as unknown[])).log, null);
  expect(replies.map(({ tokens }) => tokens.output)).toEqual(outputs);
  for (const first of replies.slice(0, 1))
    expect(first).toMatchObject({ folder: "/p", model: "m", tokens: { input: 10, cacheRead: 20 } });
});

test.for([
  [failed("quota", "quota_exceeded"), { kind: "limit", window: "monthly" }],
  [failed("rate_limit", "user_weekly_rate_limited"), { kind: "limit", window: "weekly" }],
  [failed("rate_limit", "user_model_rate_limited"), { kind: "failed" }],
  [[...failed("quota", "quota_exceeded"), { agentId: "sub" }], { kind: "answered" }],
])("a turn that ends in %j is %j", ([ending, outcome]) => {
  const { log } = logOf(asked("hi"), said("so"), ending);
  expect(followSession(log, 0)().outcome).toMatchObject(outcome);
  expect(followSession(log, Date.parse(AT) + 1)().outcome).toBeNull();
});

test("a conversation is read from its last summary, with images, and without what is not the user's or the agent's", () => {
  const { directory } = logOf(
    asked("forgotten"),
    ["session.compaction_complete", { success: true, summaryContent: "so far" }],
    ["session.binary_asset", { assetId: "x", data: PIXEL }],
    asked("look", { attachments: [{ assetId: "x" }] }),
    asked("a skill's text", { source: "skill-deploy" }),
    said("", { toolRequests: [{ toolCallId: "t", name: "apply_patch", arguments: "patch" }] }),
    [...said("a subagent's"), { agentId: "sub" }],
    '{"type":"assistant.mess',
    ["tool.execution_complete", { toolCallId: "t", success: false, error: { message: "no" } }],
  );
  const { whole, skippedRows } = history.read(directory, "c");
  expect(outline(whole)).toEqual(["summary so far", `user look ${PIXEL}`, "tool no"]);
  expect(skippedRows).toBe(1);
});

test("a conversation that returns is its original and the new turns, and has gained nothing yet", () => {
  const id = "11111111-1111-4111-8111-111111111111";
  const { directory } = logOf();
  const write = (base, text) =>
    history.write(
      {
        directory,
        cwd: "/p",
        origin: { provider: "claude", directory, id, carriedAt: 1 },
        base,
        note: null,
        steps: [{ kind: "user", parts: [textPart(text)] }],
      },
      new NewFiles(),
    );
  const { whole, gained } = history.read(
    directory,
    write({ directory, id: write(null, "one") }, "two"),
  );
  expect([outline(whole), outline(gained)]).toEqual([["user one", "user two"], []]);
});
