import { basename, join } from "node:path";
import { type Env, homeOf } from "#main/system/environment.ts";
import { statOf } from "#main/system/files.ts";
import { quote } from "#main/system/shell-words.ts";
import { system } from "#main/system/this-system.ts";

export type ShellKind = "bash" | "zsh" | "fish" | "sh";

const KINDS: Record<string, ShellKind> = {
  bash: "bash",
  zsh: "zsh",
  fish: "fish",
  sh: "sh",
  dash: "sh",
  ksh: "sh",
};
/** A login bash reads only the first of these that exists. */
const BASH_LOGIN_FILES = [".bash_profile", ".bash_login", ".profile"];

/** Null for a shell whose language we do not write. */
export function shellOf(env: Env, { isPosix } = system): ShellKind | null {
  return isPosix ? (KINDS[basename(env.SHELL ?? "sh")] ?? null) : null;
}

/** The last file that the shell reads when it is interactive, and the last when it is a login shell. */
export function startUpFiles(shell: ShellKind, env: Env): string[] {
  const home = homeOf(env);
  switch (shell) {
    case "bash": {
      const login = BASH_LOGIN_FILES.find((name) => statOf(join(home, name))) ?? ".profile";
      return [join(home, ".bashrc"), join(home, login)];
    }
    case "zsh":
      return [".zshrc", ".zlogin"].map((name) => join(env.ZDOTDIR || home, name));
    case "fish":
      return [join(fishFolder(env), "config.fish")];
    case "sh":
      return [join(home, ".profile")];
  }
}

/** The usual files of every shell, since the user may have changed theirs. */
export function everyStartUpFile(env: Env): string[] {
  const home = homeOf(env);
  return [
    ...[".bashrc", ".bash_aliases", ...BASH_LOGIN_FILES].map((name) => join(home, name)),
    ...[".zshrc", ".zlogin", ".zprofile", ".zshenv"].map((name) => join(env.ZDOTDIR || home, name)),
    ...startUpFiles("fish", env),
  ];
}

export function fishFolder(env: Env): string {
  return join(env.XDG_CONFIG_HOME || join(homeOf(env), ".config"), "fish");
}

/** What puts a folder first on PATH once. */
export function pathLine(folder: string, shell: ShellKind | null): string {
  return shell === "fish"
    ? `set -gx PATH ${quote(folder)} $PATH`
    : `export PATH=${quote(folder)}:"$PATH"`;
}

/** What loads our hook, and does nothing once Spillway's folder is gone. */
export function hookLine(hookFolder: string, shell: ShellKind): string {
  const hook = quote(join(hookFolder, shell === "fish" ? "hook.fish" : "hook.sh"));
  return shell === "fish"
    ? `if test -r ${hook}; source ${hook}; end`
    : `if [ -r ${hook} ]; then . ${hook}; fi`;
}
