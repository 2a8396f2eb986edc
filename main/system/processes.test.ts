import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { linux } from "./linux.ts";
import { macos } from "./macos.ts";

const SYSTEMS = { linux: [linux, macos], darwin: [macos] }[process.platform] ?? [];

test.for(SYSTEMS)("$name's way tells all about a process", async (system, { onTestFinished }) => {
  const { lookAtTree, statusOf, commandLineOf, openFilesOf, startTimeOf, signalTree } =
    system.processes;
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "spillway-")));
  const file = join(folder, "José's 日記");
  const before = Date.now();
  const script = 'exec 3>"$0"; sleep 600 & echo $!; wait';
  const shell = spawn("/bin/sh", ["-c", script, file], { detached: true });
  onTestFinished(() => (signalTree(shell.pid, "SIGKILL"), rmSync(folder, { recursive: true })));
  const sleeper = Number(String(await once(shell.stdout, "data")));

  expect(lookAtTree()(process.pid)).toContain(shell.pid);
  expect(lookAtTree()(shell.pid)).toEqual([sleeper]);
  await expect.poll(() => commandLineOf(sleeper)).toBe("sleep 600");
  expect(openFilesOf(shell.pid)).toContain(file);
  expect(startTimeOf(shell.pid)).toBeGreaterThan(before - 5000);
  expect(startTimeOf(shell.pid)).toBeLessThan(Date.now() + 5000);
  expect([shell.pid, sleeper].map((pid) => statusOf(pid).leadsSession)).toEqual([true, false]);

  expect(statusOf(sleeper).isStopped).toBe(false);
  process.kill(sleeper, "SIGSTOP");
  await expect.poll(() => statusOf(sleeper).isStopped).toBe(true);
});
