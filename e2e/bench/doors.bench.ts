import assert from "node:assert/strict";
import { median } from "es-toolkit";
import { connectMcp } from "#e2e/support/mcp-client.ts";
import { ask, freePort, untilServing } from "#e2e/support/phone-server.ts";
import type { Sandbox } from "#e2e/support/sandbox.ts";
import { serve } from "#e2e/support/triggers.ts";
import type { Caller, Operation } from "#shared/operations/operation.ts";
import { operations } from "#shared/operations/table.ts";
import { DAY, toIso } from "#shared/time.ts";
import { NODES, printTable } from "./beside-node.ts";
import { atBothSizes } from "./used-machine.ts";

const RUNS = 7;
const RULE = { condition: { provider: "claude", percent: 90 }, action: { kind: "block-launch" } };
const accountId = "claude:default";

/** For the operations that need one. */
const INPUTS: Record<string, object> = {
  usage_history: { accountId, window: "weekly", pool: null, since: toIso(Date.now() - 30 * DAY) },
  quota_rule_preview: { rule: RULE },
  quota_rule_replay: { rule: RULE },
  launch_explain: { command: ["claude", "-p", "hello"] },
  admission_plan: { budget: "free", job: "nightly", items: 130 },
  spend_curve: { accountId, limit: 5 },
};

const [TOOLS, PHONE_CALLS] = [readsOf("mcp"), readsOf("phone")];

console.log(`Every read through MCP and the phone's server; medians of ${RUNS} runs`);
await atBothSizes(async (box) => {
  await box.json(["phone", "on", "--port", String(await freePort())]);
  const columns = [];
  for (const { program } of NODES) {
    box.cli[0] = program;
    columns.push([...(await measureMcp(box)), ...(await measurePhone(box))]);
  }
  const labels = [
    ...["start, to the list of tools", ...TOOLS].map((name) => `MCP: ${name}`),
    ...["the page", ...PHONE_CALLS].map((name) => `Phone: ${name}`),
  ];
  printTable(labels, columns);
});

function readsOf(caller: Caller): string[] {
  return Object.entries<Operation>(operations)
    .filter(([, { effect, callers }]) => effect === "read" && callers.includes(caller))
    .map(([name]) => name);
}

async function measureMcp(box: Sandbox): Promise<string[]> {
  const clients: Awaited<ReturnType<typeof connectMcp>>[] = [];
  // The first fills the cache as it ends.
  await (await connectMcp(box)).close();
  try {
    const times = [await timeOf(async () => clients.push(await connectMcp(box)))];
    for (const name of TOOLS) times.push(await timeOf(() => clients[0]!.call(name, INPUTS[name])));
    return times;
  } finally {
    await Promise.all(clients.map((client) => client.close()));
  }
}

async function measurePhone(box: Sandbox): Promise<string[]> {
  const host = await serve(box);
  const { url } = await untilServing(box);
  const { code } = await box.json(["phone", "pair"]);
  const { token } = (await ask(url, "/api/pair", { body: { code, name: "Mine" } })).json.output;

  const times = [await timeOf(async () => assert.equal((await ask(url, "/")).status, 200))];
  for (const name of PHONE_CALLS) {
    const call = () => ask(url, `/api/call/${name}`, { token, body: INPUTS[name] ?? {} });
    times.push(await timeOf(async () => assert.equal((await call()).json.error, undefined)));
  }
  host.kill("SIGTERM");
  await host.done;
  return times;
}

async function timeOf(work: () => Promise<unknown>): Promise<string> {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return `${median(times).toFixed(0)} ms (slowest ${Math.max(...times).toFixed(0)})`;
}
