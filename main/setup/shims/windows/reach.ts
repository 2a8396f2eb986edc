import { delimiter, dirname } from "node:path";
import { attempt } from "es-toolkit";
import type { Store } from "#main/store/store.ts";
import type { Env } from "#main/system/environment.ts";
import { canonical } from "#main/system/files.ts";
import { foldersOnPath, isShim } from "#main/system/find-program.ts";
import { expandedFolders, readStoredPath } from "#main/system/windows-path.ts";
import { messageOf } from "#shared/operations/errors.ts";
import type { Check, Obstacle, ShimsStatus } from "#shared/operations/setup.ts";
import { lacksScripts, programAheadOfShim } from "../shims.ts";
import { powerShellRunsScripts } from "./power-shell.ts";
import { scriptFiles } from "./script-files.ts";

/** What keeps a command from its shim in a new terminal. */
export async function windowsObstacles({ env }: Store, shims: ShimsStatus): Promise<Obstacle[]> {
  const [error, onPath] = attempt(() => pathObstacles(env, shims));
  const found = onPath ?? [{ kind: "no-answer", message: messageOf(error) }];
  const reinstall = (message: string): number => found.push({ kind: "start-up-file", message });

  if (lacksScripts(shims))
    reinstall("An earlier Spillway wrote them, and Git Bash goes past them.");
  if (hasPowerShellScripts(shims) && !(await powerShellRunsScripts(shims.directory, env)))
    reinstall("PowerShell no longer runs scripts here, so the commands fail in it.");
  return found;
}

/** What holds even when they work. */
export function windowsLimits(shims: ShimsStatus): Omit<Check, "subject">[] {
  const uncovered = {
    level: "ok",
    message:
      "They cover cmd, PowerShell and Git Bash. They do not cover WSL, or a program that starts an agent with no shell, as an editor's extension may. Have that call: spillway run -- COMMAND",
  } as const;
  const throughCmd = {
    level: "warning",
    message:
      "PowerShell would not run their scripts, so it reaches them through cmd, which expands %NAME% in a prompt, drops what follows a line break, and can act on & and |. In Windows PowerShell, run `Set-ExecutionPolicy -Scope CurrentUser RemoteSigned`, and then: spillway shims install",
  } as const;
  return hasPowerShellScripts(shims) || lacksScripts(shims) ? [uncovered] : [uncovered, throughCmd];
}

function hasPowerShellScripts({ directory, commands }: ShimsStatus): boolean {
  return commands.some((command) => isShim(scriptFiles(directory, command).powerShell));
}

function pathObstacles(env: Env, shims: ShimsStatus): Obstacle[] {
  const { directory, pathLine } = shims;
  const [machine = [], user = []] = (["machine", "user"] as const).map((owner) =>
    expandedFolders(readStoredPath(owner, env), env),
  );

  const missed = firstMissed([...machine, ...user], shims);
  if (missed) {
    // Our place is at the start of the user's PATH, so no change of ours would get past this one.
    const ahead = firstMissed([...machine, directory], shims);
    if (!ahead) {
      const message = `In a new terminal, ${missed.what}: the shims are not first on your PATH.`;
      return [{ kind: "start-up-file", message }];
    }
    const remedy = isAmong(machine, ahead.folder)
      ? `Windows puts the machine's PATH before yours. In "Edit the system environment variables", move ${ahead.folder} from the machine's PATH to the end of yours.`
      : "It is in the shims' own folder. Install them in another.";
    return [{ kind: "not-on-path", message: `In a new terminal, ${ahead.what}. ${remedy}` }];
  }

  const here = foldersOnPath(env);
  const missedHere = isAmong(here, directory) && firstMissed(here, shims);
  if (!missedHere) return [];
  return [
    {
      kind: "not-on-path",
      message: `In this terminal, ${missedHere.what}. If a version manager changes PATH in your PowerShell profile, end the profile with: ${pathLine}`,
    },
  ];
}

function firstMissed(
  folders: string[],
  { commands, directory }: ShimsStatus,
): { what: string; folder: string } | undefined {
  const [missed] = commands.flatMap((command) => {
    const program = programAheadOfShim({ PATH: folders.join(delimiter) }, command, directory);
    const result = program ? `starts ${program} without the rules` : "is not found";
    return program === null
      ? []
      : { what: `\`${command}\` ${result}`, folder: dirname(program ?? "") };
  });
  return missed;
}

function isAmong(folders: string[], folder: string): boolean {
  return folders.some((other) => canonical(other) === canonical(folder));
}
