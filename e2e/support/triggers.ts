import type { RunningProcess } from "./process.ts";
import type { Sandbox } from "./sandbox.ts";
import { withStore } from "./store.ts";

/** Saves a Claude agent "Bot" and its trigger "Nightly", in the project "project". */
export async function addTrigger(box: Sandbox, ...options: string[]): Promise<void> {
  await box.json(["agents", "save", "Bot", "--provider", "claude"]);
  await box.json([
    "triggers",
    "save",
    "Nightly",
    "--agent",
    "Bot",
    "--brief",
    "Tidy up",
    ...options,
  ]);
}

/** Saves "Fixer" on Claude and "Reviewer" on Codex, as the team "Pair". */
export async function addTeam(box: Sandbox): Promise<void> {
  await box.json(["agents", "save", "Fixer", "--provider", "claude"]);
  await box.json(["agents", "save", "Reviewer", "--provider", "codex"]);
  await box.json(["teams", "save", "Pair", "Fixer", "Reviewer"]);
}

/** A schedule that will not come due by itself while a test runs. */
export const RARELY = `0 0 1 ${((new Date().getUTCMonth() + 6) % 12) + 1} *`;

/** Makes it look as if every schedule's time had just come. */
export async function makeDue(box: Sandbox): Promise<void> {
  await withStore(box, (db) => db.prepare("UPDATE appointments SET due_at = ?").run(Date.now()));
}

export async function serve(box: Sandbox, env?: Record<string, string>): Promise<RunningProcess> {
  const host = box.start([...box.cli, "serve"], { env });
  await host.waitFor("Spillway is serving");
  return host;
}

export interface Webhook {
  url: string;
  secret: string;
  isListening: boolean;
}

/** Once a host listens. */
export async function webhookOf(box: Sandbox, trigger = "Nightly"): Promise<Webhook> {
  for (;;) {
    const webhook = await box.json<Webhook>(["triggers", "webhook", trigger]);
    if (webhook.isListening) return webhook;
  }
}

export function callWebhook({ url, secret }: Webhook, body = ""): Promise<Response> {
  return fetch(url, { method: "POST", body, headers: { Authorization: `Bearer ${secret}` } });
}
