import { join, resolve } from "node:path";
import { attempt, merge, omit } from "es-toolkit";
import { parse as parseToml } from "smol-toml";
import { type Env, homeOf } from "#main/system/environment.ts";
import { entriesOf, projectFolders, readText } from "#main/system/files.ts";
import type { CommandLine } from "../command-line.ts";
import type { HookGroup } from "../hooks.ts";
import { tomlSettings } from "../settings-files.ts";
import { overrides } from "./arguments.ts";

/** The parts of `config.toml` that bear on billing and permissions. */
export interface CodexConfig {
  cli_auth_credentials_store?: string;
  model?: string;
  review_model?: string;
  model_reasoning_effort?: string;
  model_provider?: string;
  model_providers?: Record<string, { requires_openai_auth?: boolean } | undefined>;
  sandbox_mode?: string;
  approval_policy?: unknown;
  approvals_reviewer?: string;
  default_permissions?: string;
  permissions?: Record<string, PermissionProfile | undefined>;
  sandbox_workspace_write?: { writable_roots?: string[] };
  web_search?: string;
  developer_instructions?: string;
  project_doc_fallback_filenames?: string[];
  mcp_servers?: Record<string, { enabled?: boolean } | undefined>;
  plugins?: Record<string, { enabled?: boolean } | undefined>;
  features?: { hooks?: boolean };
  hooks?: { PreToolUse?: HookGroup[]; state?: Record<string, { enabled?: boolean } | undefined> };
  projects?: Record<string, { trust_level?: string } | undefined>;
}

interface PermissionProfile {
  extends?: string;
  /** By path: "read", "write" or "deny", or a table of those for the paths beneath it. */
  filesystem?: Record<string, string | number | Record<string, string>>;
}

export function directoryIn(env: Env): string {
  return env.CODEX_HOME || join(homeOf(env), ".codex");
}

export function usesKeyring(directory: string): boolean {
  const { cli_auth_credentials_store: store } = load(join(directory, "config.toml"));
  return store === "keyring" || store === "auto";
}

export function workingFolder(line: CommandLine, cwd: string): string {
  return resolve(cwd, line.value("--cd") ?? ".");
}

/**
 * The settings for a launch, the weakest first: the machine's, the account's, its profile's, a
 * trusted project's, `-c`, and an administrator's.
 */
export function configInForce(line: CommandLine, cwd: string, directory: string): CodexConfig {
  const profile = line.value("--profile");
  const own = line.has("--ignore-user-config") ? {} : load(join(directory, "config.toml"));
  const folders = projectFolders(workingFolder(line, cwd));
  const trust = folders.map((folder) => own.projects?.[folder]?.trust_level).find(Boolean);
  const project =
    trust === "trusted"
      ? folders.toReversed().map((folder) => load(join(folder, ".codex", "config.toml")))
      : [];

  return [
    load("/etc/codex/config.toml"),
    own,
    profile === null ? {} : load(join(directory, `${profile}.config.toml`)),
    // Codex does not let a project choose where the sign-in goes.
    ...project.map((config) => omit(config, ["model_provider", "model_providers"])),
    ...Object.entries(overrides(line)).map(([key, value]) => asConfig(key, value)),
    load("/etc/codex/managed_config.toml"),
  ].reduce<CodexConfig>((all, layer) => merge(all, layer), {
    sandbox_mode: trust === "trusted" ? "workspace-write" : "read-only",
  });
}

/** The `.rules` files in a `.codex` folder that forbid a command or ask before it. */
export function restrictingRules(folder: string): { file: string; text: string }[] {
  return entriesOf(join(folder, "rules"))
    .filter((name) => name.endsWith(".rules"))
    .map((name) => join(folder, "rules", name))
    .map((file) => ({ file, text: readText(file) ?? "" }))
    .filter(({ text }) => /forbidden|prompt/.test(text));
}

/** A value that is not TOML is text. */
function asConfig(key: string, value: string): CodexConfig {
  const parsed = (text: string): CodexConfig | null =>
    attempt(() => parseToml(`${key}=${text}`))[1];
  return parsed(value) ?? parsed(JSON.stringify(value)) ?? {};
}

/** Codex refuses to start on a damaged file, and says where the mistake is better than we could. */
function load(file: string): CodexConfig {
  return tomlSettings<CodexConfig>(file).settings ?? {};
}
