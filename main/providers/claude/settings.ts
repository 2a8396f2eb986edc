import { join, resolve } from "node:path";
import { type Env, homeOf } from "#main/system/environment.ts";
import { entriesOf, projectFolders, readText } from "#main/system/files.ts";
import { system } from "#main/system/this-system.ts";
import type { CommandLine } from "../command-line.ts";
import type { HookGroup } from "../hooks.ts";
import type { Invocation } from "../launch-syntax.ts";
import { nameIn } from "../settings-files.ts";

/** The parts of a settings file that bear on billing and permissions. */
export interface ClaudeSettings {
  model?: string;
  agent?: string;
  effortLevel?: string;
  modelSettings?: Record<string, { effortLevel?: string } | null>;
  apiKeyHelper?: string;
  env?: Record<string, string>;
  permissions?: {
    allow?: string[];
    deny?: string[];
    ask?: string[];
    defaultMode?: string;
    disableAutoMode?: string;
    additionalDirectories?: string[];
  };
  disableAutoMode?: string;
  hooks?: Record<string, HookGroup[] | undefined>;
  disableAllHooks?: boolean;
  enabledPlugins?: Record<string, unknown>;
  sandbox?: { enabled?: boolean; filesystem?: { denyRead?: string[]; denyWrite?: string[] } };
  worktree?: { baseRef?: string };
}

export interface SettingsFile {
  file: string;
  /** Null when it is not JSON. What it was meant to forbid is then unknown. */
  settings: ClaudeSettings | null;
}

const MANAGED_FOLDERS = {
  linux: "/etc/claude-code",
  macos: "/Library/Application Support/ClaudeCode",
  windows: String.raw`C:\Program Files\ClaudeCode`,
};

export function directoryIn(env: Env): string {
  return env.CLAUDE_CONFIG_DIR || join(homeOf(env), ".claude");
}

export function checkoutOf(cwd: string): string {
  return projectFolders(cwd).at(-1) ?? cwd;
}

/** What an administrator has set for the whole machine, the weakest first. */
export function managedSettings(folder = MANAGED_FOLDERS[system.name]): SettingsFile[] {
  const dropIns = entriesOf(join(folder, "managed-settings.d"))
    .filter((name) => name.endsWith(".json") && !name.startsWith("."))
    .toSorted()
    .map((name) => join("managed-settings.d", name));
  return ["managed-settings.json", ...dropIns].flatMap((name) => load(join(folder, name)) ?? []);
}

export function accountSettings(directory: string): SettingsFile | undefined {
  return load(join(directory, "settings.json"));
}

export function sourcesOf(line: CommandLine): string[] {
  return line.value("--setting-sources")?.split(",") ?? ["user", "project", "local"];
}

/** Every file in force for a launch, the weakest first. */
export function settingsInForce(
  line: CommandLine,
  { cwd, env }: Invocation,
  directory: string,
): SettingsFile[] {
  const sources = sourcesOf(line);
  const root = checkoutOf(cwd);
  const projectFiles = (name: string): (SettingsFile | undefined)[] =>
    [...new Set([root, cwd])]
      .filter((folder) => folder !== homeOf(env) || folder === cwd)
      .map((folder) => load(join(folder, ".claude", name)));

  const given = line.value("--settings")?.trim();
  return [
    sources.includes("user") ? accountSettings(directory) : undefined,
    ...(sources.includes("project") ? projectFiles("settings.json") : []),
    ...(sources.includes("local") ? projectFiles("settings.local.json") : []),
    given?.startsWith("{") ? fromText("--settings", given) : given && load(resolve(cwd, given)),
    ...managedSettings(),
  ].filter((file) => typeof file === "object");
}

/** The name that the strongest file gives a setting. */
export function lastSet(
  files: readonly SettingsFile[],
  setting: (settings: ClaudeSettings) => unknown,
): string | null {
  return files.map(({ settings }) => nameIn(setting(settings ?? {}))).findLast(Boolean) ?? null;
}

/** What the files' `env` sets. It beats the launch's own environment. */
export function variablesIn(files: readonly SettingsFile[]): Record<string, string> {
  const entries = files.flatMap(({ settings }) => Object.entries<unknown>(settings?.env ?? {}));
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
}

export function defaultModeIn(files: readonly SettingsFile[]): string | null {
  return lastSet(files, ({ permissions }) => permissions?.defaultMode);
}

function load(file: string): SettingsFile | undefined {
  const text = readText(file)?.trim();
  return text ? fromText(file, text) : undefined;
}

function fromText(file: string, text: string): SettingsFile {
  try {
    return { file, settings: JSON.parse(text) as ClaudeSettings | null };
  } catch {
    return { file, settings: null };
  }
}
