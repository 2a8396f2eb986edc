import { join } from "node:path";
import { type Env, homeOf } from "#main/system/environment.ts";
import { canonical, entriesOf, foldersUpFrom, projectFolders } from "#main/system/files.ts";
import { commentedJsonSettings, listIn, type SettingsFile } from "../settings-files.ts";

/** The parts of `settings.json` that bear on billing and permissions. A hook file has `hooks` too. */
export interface CopilotSettings {
  model: string;
  effortLevel: string;
  defaultMode: string;
  defaultPermissionMode: string;
  deniedUrls: string[];
  disabledMcpServers: string[];
  disableAllHooks: boolean;
  sandbox: { enabled?: boolean };
  hooks: Record<string, unknown>;
}

export function defaultDirectory(env: Env): string {
  return join(homeOf(env), ".copilot");
}

export function directoryIn(env: Env): string {
  return env.COPILOT_HOME || defaultDirectory(env);
}

/** What the CLI keeps for itself: its logins, and the folders that the user trusts. */
export function stateFile(directory: string): string {
  return join(directory, "config.json");
}

export function settingsIn(directory: string): SettingsFile<CopilotSettings> {
  return commentedJsonSettings(join(directory, "settings.json"));
}

export function projectRoot(cwd: string): string {
  return projectFolders(cwd).at(-1) ?? cwd;
}

/** The account's, then the project's, which win. */
export function settingsFiles(directory: string, cwd: string): SettingsFile<CopilotSettings>[] {
  const folder = join(projectRoot(cwd), ".github", "copilot");
  const local = commentedJsonSettings<CopilotSettings>(join(folder, "settings.local.json"));
  return [settingsIn(directory), settingsIn(folder), local];
}

export function settingsInForce(directory: string, cwd: string): Partial<CopilotSettings> {
  const layers = settingsFiles(directory, cwd).map(({ settings }) => settings);
  return Object.assign({}, ...layers) as Partial<CopilotSettings>;
}

/** `folder` is an account's directory, or a project's `.github`. */
export function hookFiles(folder: string): SettingsFile<CopilotSettings>[] {
  return entriesOf(join(folder, "hooks"))
    .filter((name) => name.endsWith(".json"))
    .map((name) => commentedJsonSettings(join(folder, "hooks", name)));
}

/** The sandbox, and the hooks that can refuse a tool call. No flag can pass them along. */
export function fixedRestrictions({ hooks, sandbox }: Partial<CopilotSettings>): unknown[] {
  const guards = Object.entries(hooks ?? {}).filter(([event]) => /^pretooluse$/i.test(event));
  return [...guards.flatMap(([, entries]) => entries), ...(sandbox?.enabled ? [sandbox] : [])];
}

/** Whether a new interactive session approves by itself. No flag switches that off. */
export function approvesByDefault(directory: string): boolean {
  return (settingsIn(directory).settings?.defaultPermissionMode ?? "manual") !== "manual";
}

export function isTrusted(directory: string, cwd: string): boolean {
  const { settings } = commentedJsonSettings<{ trustedFolders: string[] }>(stateFile(directory));
  const above = foldersUpFrom(canonical(cwd));
  return listIn(settings?.trustedFolders).some((folder) => above.includes(canonical(`${folder}`)));
}

export function serversFile(directory: string): string {
  return join(directory, "mcp-config.json");
}

export function serversIn(directory: string): string[] {
  const { settings } = commentedJsonSettings<{ mcpServers: object }>(serversFile(directory));
  return Object.keys(settings?.mcpServers ?? {});
}
