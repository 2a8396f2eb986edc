import { text as readAll } from "node:stream/consumers";
import { toIso } from "#shared/time.ts";
import { batchReply } from "./batch-reply.ts";
import { converse, printJson, type Run } from "./stand-in.ts";

const CREDITS = 1500;

const MODELS = ["Claude Opus 5.5", "Claude Sonnet 5.5", "GPT-6 Sol"].map((name) => ({
  id: name.toLowerCase().replaceAll(" ", "-"),
  name,
  supportedReasoningEfforts: ["low", "medium", "high"],
}));

export async function copilot({ args, accountIn, gaugesOf }: Run): Promise<void> {
  const account = accountIn("copilot", process.env.COPILOT_HOME);
  if (args.includes("--version")) return console.log("GitHub Copilot CLI 1.0.102 (a stand-in)");
  if (args[0] === "login") return console.log("Signed in to a sample account.");
  if (args.includes("--output-format=json")) return answerItem();
  if (!args.includes("--server")) {
    const isHeadless = args.some((arg) => /^(-p|--prompt)(=|$)/.test(arg));
    return converse(`Copilot (${account.label})`, isHeadless);
  }

  const { usedPercent = 0, resetsAt = null } = gaugesOf(account)[0] ?? {};
  const remaining = (CREDITS * (100 - usedPercent)) / 100;
  const copilotUser = {
    copilot_plan: account.plan,
    token_based_billing: true,
    quota_reset_date_utc: toIso(resetsAt),
    quota_snapshots: { premium_interactions: { entitlement: CREDITS, remaining } },
  };
  // One result serves for both of Spillway's questions.
  const result = { models: MODELS, authInfo: { type: "user", login: account.email, copilotUser } };
  const reply = JSON.stringify({ jsonrpc: "2.0", id: 1, result });
  process.stdout.write(`Content-Length: ${Buffer.byteLength(reply)}\r\n\r\n${reply}`);
}

async function answerItem(): Promise<void> {
  const { text } = await batchReply(await readAll(process.stdin));
  printJson({ type: "assistant.message", data: { content: text } });
  printJson({ type: "result", exitCode: 0 });
}
