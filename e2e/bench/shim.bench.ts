import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { useShims } from "#e2e/support/rules.ts";
import type { Sandbox } from "#e2e/support/sandbox.ts";
import { type Node, NODES, printTable, ratio, timesOf } from "./beside-node.ts";
import { atBothSizes } from "./used-machine.ts";

const RUNS = 40;

console.log(`What a shim adds to a launch, with fresh readings; medians of ${RUNS} runs in turn`);
await atBothSizes(async (box) => {
  const columns = [];
  for (const node of NODES) columns.push(await measure(box, node));
  printTable(["node -e 0", "A shim", "Its requests"], columns);
});

async function measure(box: Sandbox, { program, major }: Node): Promise<string[]> {
  // A shim runs on the Node that installed it.
  box.cli[0] = program;
  const shim = join(await useShims(box), "claude");
  // An agent that ends at once, so that its own start is not in the figure.
  const agent = join(box.home, ".local/bin/claude");
  rmSync(agent);
  writeFileSync(agent, "#!/bin/sh\n", { mode: 0o755 });

  const latestEntry = async () => (await box.json(["activity", "--limit", "1"])).entries[0].id;
  const [entry, requests] = [await latestEntry(), box.standIn.requests.length];
  const commands = [[program, "-e", "0"], [agent], [shim, "-p", "hello"]];
  const [bare = 0, direct = 0, shimmed = 0] = timesOf(box, commands, RUNS);
  assert.equal((await latestEntry()) - entry, RUNS + 1, "Every launch passes the gate.");

  return [
    `${bare.toFixed(0)} ms`,
    ratio(shimmed - direct, bare, major < 24 ? 1.5 : 1.3),
    `${box.standIn.requests.length - requests}, goal none`,
  ];
}
