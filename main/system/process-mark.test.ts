import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { DAY, HOUR } from "#shared/time.ts";
import { hasEnded, isStillRunning, markOf } from "./process-mark.ts";
import { isAlive } from "./processes.ts";

afterEach(() => void vi.useRealTimers());

test("a marked process runs until it ends, and its mark fits no other", async () => {
  const child = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
  const mark = markOf(child.pid);
  expect(isStillRunning(child.pid, mark)).toBe(true);
  if (process.platform === "linux") expect(isStillRunning(process.pid, mark)).toBe(false);

  child.stdin.end();
  await once(child, "exit");
  expect(isStillRunning(child.pid, mark)).toBe(false);
});

test.runIf(process.platform === "linux")(
  "the same id and tick in another boot is another process",
  () => {
    const mark = String(markOf(process.pid)).replace(/^\S+/, "another-boot");
    expect(isStillRunning(process.pid, mark)).toBe(false);
  },
);

test.runIf(process.platform === "linux")(
  "a process that has ended does not run, though nothing reaps it",
  async ({ onTestFinished }) => {
    const parent = spawn("sh", ["-c", "sleep 60 & echo $!; exec sleep 60"]);
    onTestFinished(() => void parent.kill());
    const pid = Number(String(await once(parent.stdout, "data")));
    await expect.poll(() => readFileSync(`/proc/${parent.pid}/comm`, "utf8")).toBe("sleep\n");
    process.kill(pid);

    await expect.poll(() => isStillRunning(pid)).toBe(false);
    expect(hasEnded(pid)).toBe(true);
    expect(isAlive(pid)).toBe(true);
  },
);

test.each([365, -365])("a clock moved by %d days changes nothing", (days) => {
  const mark = markOf(process.pid);
  vi.setSystemTime(Date.now() + days * DAY);
  expect(isStillRunning(process.pid, mark)).toBe(true);
});

test("a time, as format 1 stored, fits only a process that had started by then", () => {
  expect(isStillRunning(process.pid, Date.now())).toBe(true);
  expect(isStillRunning(process.pid, performance.timeOrigin - HOUR)).toBe(false);
});
