import { spawn } from "node:child_process";
import { delimiter } from "node:path";
import { type Env, homeOf, without } from "#main/system/environment.ts";
import { foldersOnPath } from "#main/system/find-program.ts";
import { sendSignal } from "#main/system/processes.ts";
import { SECOND } from "#shared/time.ts";
import { PROMPT_HOOK } from "./shell-hooks.ts";
import type { ShellKind } from "./user-shell.ts";

export const SHELL_TIME_LIMIT = 10 * SECOND;
const KEPT_OUTPUT = 1_000_000;
const MARK = "<spillway-answer>";
const END = "<spillway-end>";
/** What holds for that one shell alone, and options at which the app's own Node may not start. */
const NOT_TAKEN = ["_", "PWD", "OLDPWD", "SHLVL", "TMUX", "NODE_OPTIONS"];

export interface ShellMode {
  isLogin: boolean;
  isInteractive: boolean;
}

export interface ShellAnswer {
  path: string;
  /** Where zsh keeps its files, which a start-up file can change. */
  zshFolder: string;
  /** By command, its alias or function as the shell prints it; empty when it has none. */
  definitions: Record<string, string>;
}

/** Only our own hook is run: the user's may write their history. */
const BEFORE_PROMPT: Record<ShellKind, string> = {
  bash: `case \${PROMPT_COMMAND[*]-} in *${PROMPT_HOOK}*) \${${PROMPT_HOOK}-} ;; esac`,
  zsh: `case "\${precmd_functions-} \${preexec_functions-}" in *_spillway*) $${PROMPT_HOOK} ;; esac`,
  fish: "true",
  sh: "true",
};

/** What a new shell knows once it has started. Null when it ends or hangs before it answers. */
export async function askShell(
  shell: ShellKind,
  mode: ShellMode,
  commands: readonly string[],
  env: Env,
): Promise<ShellAnswer | null> {
  const script = [
    mode.isInteractive ? BEFORE_PROMPT[shell] : "true",
    `printf '${MARK}%s' "$PATH" "${shell === "zsh" ? "${ZDOTDIR-}" : ""}"`,
    ...commands.flatMap((command) => [
      `printf '${MARK}'`,
      shell === "fish"
        ? `functions ${command}`
        : `alias ${command} || typeset -f ${command} || true`,
    ]),
    `printf '${END}'`,
  ].join("\n");
  const flags = [...(mode.isLogin ? ["-l"] : []), ...(mode.isInteractive ? ["-i"] : [])];

  const output = await outputOf([...flags, "-c", script], env);
  if (output === null) return null;
  const [path = "", zshFolder = "", ...found] = output.split(MARK).slice(-commands.length - 2);
  const definitions = commands.map(
    (command, index) => [command, found[index]?.trim() ?? ""] as const,
  );
  return { path, zshFolder, definitions: Object.fromEntries(definitions) };
}

/** What a new terminal window would have. Null when the shell gives no answer. */
export async function environmentOfShell(env: Env): Promise<Env | null> {
  // Every shell runs this alike, and a value of many lines stays whole. Not every Mac has `env -0`.
  const print = `for (name in ENVIRON) printf "${MARK}%s=%s", name, ENVIRON[name]; printf "${END}"`;
  const script = `/usr/bin/env awk 'BEGIN { ${print} }'`;
  // What hangs, or starts another shell, is mostly in a file that only an interactive shell reads.
  const output =
    (await outputOf(["-l", "-i", "-c", script], env)) ??
    (await outputOf(["-l", "-c", script], env));
  if (output === null) return null;

  const entries = output
    .split(MARK)
    .slice(1)
    .map((entry) => entry.split(/=(.*)/s, 2));
  const found = Object.fromEntries(entries) as Env;
  // Debian's /etc/profile drops the PATH that it was given.
  const PATH = [...new Set([found, env].flatMap(foldersOnPath))].join(delimiter);
  return { ...without(found, NOT_TAKEN), PATH };
}

function outputOf(args: string[], env: Env): Promise<string | null> {
  const child = spawn(env.SHELL ?? "/bin/sh", args, {
    cwd: homeOf(env),
    // Start-up files that enter tmux first check that they are not in it. No server can be there.
    env: { ...env, TMUX: "/dev/null/none,0,0" },
    // With no terminal and no input, a question is answered at once, and never shown.
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });

  return new Promise((resolve) => {
    const finish = (answer: string | null): void => {
      clearTimeout(timer);
      process.off("exit", giveUp);
      child.stdout.destroy();
      child.unref();
      resolve(answer);
    };
    const giveUp = (): void => {
      if (child.pid) sendSignal(-child.pid, "SIGKILL");
      finish(null);
    };
    const timer = setTimeout(giveUp, SHELL_TIME_LIMIT);
    process.once("exit", giveUp);

    let output = "";
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
      output = (output + chunk).slice(-KEPT_OUTPUT);
      if (output.includes(END)) finish(output.slice(0, output.indexOf(END)));
    });
    child.on("error", () => finish(null)).on("close", () => finish(null));
  });
}
