import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Env, without } from "#main/system/environment.ts";
import { foldersOnPath, programsIn } from "#main/system/find-program.ts";
import { outputOf } from "#main/system/helper-process.ts";
import { POWERSHELL_FOLDER, windowsTool } from "#main/system/windows-tools.ts";
import { SECOND } from "#shared/time.ts";

const PATIENCE = 20 * SECOND;
/** What one session chose for itself says nothing of a new one. */
const OF_THIS_SESSION = /^(PSExecutionPolicyPreference|PSModulePath)$/i;

/**
 * Whether every PowerShell here runs a script of ours from this folder. It tries one, since the
 * execution policy, a company's own rules and a folder on the network can each forbid it.
 */
export async function powerShellRunsScripts(directory: string, given: Env): Promise<boolean> {
  const ofSession = Object.keys(given).filter((name) => OF_THIS_SESSION.test(name));
  const env = without(given, ofSession);
  const folders = [...foldersOnPath(env), windowsTool(POWERSHELL_FOLDER)];
  const shells = ["powershell", "pwsh"].flatMap((name) => programsIn(folders, name).slice(0, 1));

  const trial = join(directory, `.spillway-trial-${crypto.randomUUID()}.ps1`);
  const runs = (program: string): Promise<boolean> =>
    outputOf({ program, env, cwd: directory, signal: AbortSignal.timeout(PATIENCE) }, [
      "-NoProfile",
      "-NonInteractive",
      "-File",
      trial,
    ]).then(
      (output) => output.trim() === "FullLanguage",
      () => false,
    );

  writeFileSync(trial, '"$($ExecutionContext.SessionState.LanguageMode)"');
  const answers = await Promise.all(shells.map(runs));
  rmSync(trial, { force: true });
  return answers.length > 0 && answers.every(Boolean);
}
