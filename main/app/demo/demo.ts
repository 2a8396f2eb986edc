import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ScanRecords } from "#main/quota/scanner/scan-records.ts";
import { releaseClosedDatabases } from "#main/store/release-files.ts";
import type { Installation } from "#main/store/store.ts";
import { reportFailure } from "#main/system/background-task.ts";
import { homeOf } from "#main/system/environment.ts";
import { terminalRuntime } from "#main/system/runtimes.ts";
import { accountIdOf } from "#shared/quota/account.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import type { Core } from "../core.ts";
import { fenced } from "./fence.ts";
import { makeSampleMachine } from "./sample-machine.ts";
import { addSampleReplies } from "./sample-replies.ts";
import { seedDemo } from "./seed-demo.ts";
import { FILLS_AFTER, gaugesAt, SAMPLE_ACCOUNTS, SAMPLE_PROJECT } from "./story.ts";

export interface Demo {
  core: Core;
  /** Ends the story, closes the core and removes every file. */
  close(): Promise<void>;
}

/** A real core over sample accounts, whose gauges move while sample launches pass the real gate. */
export async function openDemo(
  paths: { cliFolder: string; standInScript: string },
  openCore: (installation: Installation) => Core,
): Promise<Demo> {
  const startedAt = Date.now();
  const { root, env } = makeSampleMachine(paths.standInScript, startedAt);
  const core = openCore({ env, cliFolder: paths.cliFolder });
  await seedDemo(core, startedAt);

  const ending = new AbortController();
  const story = Promise.all(
    [moveGauges, launchAgents, keepAgentRunning].map((part) =>
      part(core, startedAt, ending.signal).catch(
        (error: unknown) => ending.signal.aborted || reportFailure(error),
      ),
    ),
  );

  return {
    core: { ...core, dispatch: fenced(core.dispatch, homeOf(env)) },
    async close() {
      ending.abort();
      await story;
      await core.close();
      await releaseClosedDatabases();
      await rm(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** The stand-ins report the same figures, but polling keeps to a pace too slow to watch. */
async function moveGauges(core: Core, startedAt: number, signal: AbortSignal): Promise<never> {
  // A real scan is what learns each CLI's models.
  void core.dispatch("cli", "usage_refresh", {});

  for (let last = startedAt; ;) {
    const now = Date.now();
    addSampleReplies(core.store, startedAt, last, now);
    last = now;
    for (const account of SAMPLE_ACCOUNTS) {
      const { provider, name, plan, email } = account;
      const gauges = gaugesAt(account, startedAt, now);
      const reading = { readAt: now, gauges, plan, overage: null, refusal: null };
      new ScanRecords(core.store.db).finish(
        accountIdOf(provider, name),
        { reading, identity: { key: name, email } },
        now,
      );
    }
    await sleep(now < startedAt + FILLS_AFTER ? SECOND : 20 * SECOND, null, { signal });
  }
}

/** Two launches while there is room, one just after the gauge fills, then one a minute. */
async function launchAgents(core: Core, startedAt: number, signal: AbortSignal): Promise<never> {
  const planned = [3 * SECOND, FILLS_AFTER / 2, FILLS_AFTER + 2 * SECOND];

  for (;;) {
    const next = planned.shift();
    const wait = next === undefined ? MINUTE : Math.max(startedAt + next - Date.now(), 0);
    await sleep(wait, null, { signal });
    await once(startAgent(core, ["--", "claude", "-p", "A sample task"], "ignore"), "exit");
  }
}

/** One agent in "the user's own terminal". Its stand-in ends with its input. */
async function keepAgentRunning(core: Core, _: number, signal: AbortSignal): Promise<void> {
  const agent = startAgent(core, ["--account", "claude:work", "--", "claude"], "pipe");
  signal.addEventListener("abort", () => agent.stdin?.end());
  await once(agent, "exit");
}

function startAgent({ store }: Core, args: string[], stdin: "pipe" | "ignore"): ChildProcess {
  return spawn(
    terminalRuntime(store.env),
    [join(store.cliFolder, "spillway.cjs"), "run", ...args],
    {
      env: { ...store.env, ELECTRON_RUN_AS_NODE: "1" },
      cwd: join(homeOf(store.env), SAMPLE_PROJECT),
      stdio: [stdin, "ignore", "ignore"],
      windowsHide: true,
    },
  );
}
