import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { uptime } from "node:os";
import { join } from "node:path";
import { SECOND } from "#shared/time.ts";
import { POSIX, signalGroup } from "./posix.ts";
import { idsIn } from "./processes.ts";
import type { ProcessStatus, System } from "./system.ts";

const TICK = SECOND / 100;

export const linux: System = {
  ...POSIX,
  name: "linux",
  // XDG_CONFIG_HOME is left out on purpose: cron and desktop icons do not see what a shell
  // exports, and would then obey another, empty set of rules.
  dataFolder: (home) => join(home, ".config", "spillway"),
  hasDock: false,
  isFreedesktop: true,

  processes: {
    answersCheaply: true,
    identityOf(pid) {
      const stat = statOf(pid);
      return stat && `${read("sys/kernel/random/boot_id").trim()} ${stat.startTicks}`;
    },
    isZombie: (pid) => statOf(pid)?.isZombie ?? false,
    startTimeOf(pid) {
      const stat = statOf(pid);
      return stat && Date.now() - uptime() * SECOND + stat.startTicks * TICK;
    },
    statusOf: (pid) =>
      statOf(pid)?.status ?? { isStopped: false, isInForeground: false, leadsSession: false },
    commandLineOf: (pid) => read(`${pid}/cmdline`).replaceAll("\0", " ").trim(),
    lookAtTree: () => (pid) =>
      list(`${pid}/task`).flatMap((thread) => idsIn(read(`${pid}/task/${thread}/children`))),
    openFilesOf: (pid) =>
      list(`${pid}/fd`).flatMap(
        (descriptor) => unlessGone(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`)) ?? [],
      ),
    signalTree: signalGroup,
  },
};

function statOf(
  pid: number,
): { status: ProcessStatus; isZombie: boolean; startTicks: number } | undefined {
  const stat = read(`${pid}/stat`);
  if (!stat) return undefined;

  const fields = stat.slice(stat.lastIndexOf(") ") + 2).split(" ");
  const [state, , group, session, , foregroundGroup] = fields;
  return {
    status: {
      isStopped: state === "T",
      isInForeground: group === foregroundGroup,
      leadsSession: Number(session) === pid,
    },
    isZombie: state === "Z",
    startTicks: Number(fields[19]),
  };
}

function read(file: string): string {
  return unlessGone(() => readFileSync(`/proc/${file}`, "utf8")) ?? "";
}

function list(folder: string): string[] {
  return unlessGone(() => readdirSync(`/proc/${folder}`)) ?? [];
}

/** A process can end between any two looks at it. */
function unlessGone<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
