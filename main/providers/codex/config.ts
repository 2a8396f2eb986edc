import { join, resolve } from "node:path";
import { parse as parseToml } from "smol-toml";
import { entriesOf, projectFolders, readText } from "#main/system/files.ts";
import type { CommandLine } from "../command-line.ts";
import { overrides } from "./arguments.ts";

/** The parts of `config.toml` that bear on billing and permissions. */
export interface CodexConfig {
  model_provider?: string;
  sandbox_mode?: string;
  approval_policy?: unknown;
  approvals_reviewer?: string;
  default_permissions?: string;
  projects?: Record<string, { trust_level?: string } | undefined>;
}

export function workingFolder(line: CommandLine, cwd: string): string {
  return resolve(cwd, line.value("--cd") ?? ".");
}

/** The settings for a launch: the account's, its profile's, a trusted project's, then `-c`. */
export function configInForce(line: CommandLine, cwd: string, directory: string): CodexConfig {
  const profile = line.value("--profile");
  const own = line.has("--ignore-user-config") ? {} : load(join(directory, "config.toml"));
  const folders = projectFolders(workingFolder(line, cwd));
  const trust = folders.map((folder) => own.projects?.[folder]?.trust_level).find(Boolean);
  const project =
    trust === "trusted"
      ? folders.toReversed().map((folder) => load(join(folder, ".codex", "config.toml")))
      : [];

  return Object.assign(
    { sandbox_mode: trust === "trusted" ? "workspace-write" : "read-only" },
    own,
    profile === null ? {} : load(join(directory, `${profile}.config.toml`)),
    ...project,
    overrides(line),
  ) as CodexConfig;
}

/** The `.rules` files in a `.codex` folder that forbid a command or ask before it. */
export function restrictingRules(folder: string): { file: string; text: string }[] {
  return entriesOf(join(folder, "rules"))
    .filter((name) => name.endsWith(".rules"))
    .map((name) => join(folder, "rules", name))
    .map((file) => ({ file, text: readText(file) ?? "" }))
    .filter(({ text }) => /forbidden|prompt/.test(text));
}

function load(file: string): CodexConfig {
  try {
    return parseToml(readText(file) ?? "");
  } catch {
    // Codex refuses to start on such a file, and says where the mistake is better than we could.
    return {};
  }
}
