import { join, resolve } from "node:path";
import { homeOf } from "#main/system/environment.ts";
import { foldersUpFrom, readText, statOf } from "#main/system/files.ts";
import type { CommandLine } from "../command-line.ts";
import type { Invocation } from "../launch-syntax.ts";

/** The parts of a settings file that bear on billing and permissions. */
export interface ClaudeSettings {
  apiKeyHelper?: string;
  env?: Record<string, string>;
  permissions?: { deny?: string[]; ask?: string[]; defaultMode?: string };
  hooks?: { PreToolUse?: unknown[] };
  sandbox?: { enabled?: boolean };
}

export interface SettingsFile {
  file: string;
  /** Null when it is not JSON. What it was meant to forbid is then unknown. */
  settings: ClaudeSettings | null;
}

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: String.raw`C:\Program Files\ClaudeCode`,
};

export function accountSettings(directory: string): SettingsFile | undefined {
  return load(join(directory, "settings.json"));
}

/** Every file in force for a launch, the weakest first. */
export function settingsInForce(
  line: CommandLine,
  { cwd, env }: Invocation,
  directory: string,
): SettingsFile[] {
  const sources = line.value("--setting-sources")?.split(",") ?? ["user", "project", "local"];
  const folders = foldersUpFrom(cwd);
  const root = folders.find((folder) => statOf(join(folder, ".git"))) ?? cwd;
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
    load(join(MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code", "managed-settings.json")),
  ].filter((file) => typeof file === "object");
}

export function defaultModeIn(files: readonly SettingsFile[]): string | undefined {
  return files.map(({ settings }) => settings?.permissions?.defaultMode).findLast(Boolean);
}

export function restricts({ settings }: SettingsFile): boolean {
  if (settings === null) return true;
  const lists = [settings.permissions?.deny, settings.permissions?.ask, settings.hooks?.PreToolUse];
  return lists.some((list) => list?.length) || settings.sandbox?.enabled === true;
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
