import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "#e2e/support/sandbox.ts";

/** Loaded into the command. On Linux `maxRSS` would count the memory of this process, its parent, too. */
const PROBE = `process.on("exit", () => {
  const fs = require("node:fs");
  const status = process.platform === "linux" ? fs.readFileSync("/proc/self/status", "utf8") : null;
  fs.writeFileSync(__filename + ".json", JSON.stringify({ status, ...process.resourceUsage() }));
});`;

/** From the text of Linux's /proc/PID/status. */
export function peakMbIn(status: string): number {
  return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) / 1024;
}

/** The whole command, from its start to its exit. */
export async function measure(box: Sandbox, args: string[]) {
  const probe = join(box.root, "probe.cjs");
  writeFileSync(probe, PROBE);
  const start = performance.now();
  const output = await box.json(args, {
    env: { NODE_OPTIONS: `--require ${JSON.stringify(probe)}` },
  });
  const ms = performance.now() - start;
  const used: NodeJS.ResourceUsage & { status: string | null } = JSON.parse(
    readFileSync(`${probe}.json`, "utf8"),
  );
  const peakMb = used.status ? peakMbIn(used.status) : used.maxRSS / 1024;
  return { output, ms, peakMb, cpuMs: (used.userCPUTime + used.systemCPUTime) / 1000 };
}
