import { existsSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { killGroup } from "#e2e/support/process.ts";
import type { Sandbox } from "#e2e/support/sandbox.ts";
import { waitForText } from "#e2e/support/wait.ts";

/** From now on, `box.spillway` and `box.json` run this command and not the checkout's. */
export function useCommand(box: Sandbox, command: string): void {
  box.cli.splice(0, Infinity, command);
}

/** The command that the app writes when it starts. */
export function appCommand(box: Sandbox): string {
  return join(box.spillwayHome, "shims/spillway");
}

/** Runs `spillway open`, waits until the app is at work, and ends it. The box is signed in to Claude. */
export async function openAndEnd(box: Sandbox): Promise<void> {
  const reads = () => box.standIn.account("claude").usageRequests().length;
  const { code, stderr } = await box.spillway(["open"]);
  if (code !== 0) throw new Error(`spillway open ended with ${code}: ${stderr}`);

  try {
    await waitForText(() => `${reads()} readings`, /^[1-9]/, 60_000);
  } finally {
    // Chromium's lock is a link to "HOST-PID".
    const folder = join(box.spillwayHome, "desktop");
    if (existsSync(folder)) {
      killGroup(Number(readlinkSync(join(folder, "SingletonLock")).split("-").at(-1)));
    }
  }
}
