// `.claude.json` holds an account's identity and caches, and with them much that is the user's.
import { join, resolve } from "node:path";
import { mapValues, pick, pickBy } from "es-toolkit";
import { type Env, homeOf } from "#main/system/environment.ts";
import { canonical, foldersUpFrom, projectFolders, readText } from "#main/system/files.ts";
import { system } from "#main/system/this-system.ts";
import { readTable } from "../sharing/mirror.ts";
import { type Mirror, type Table, tableOf } from "../sharing/set-up.ts";

export const MEMORY_VARIABLE = "CLAUDE_CODE_REMOTE_MEMORY_DIR";

const PREFERENCES = `theme editorMode verbose preferredNotifChannel autoCompactEnabled diffTool
  autoConnectIde autoInstallIdeExtension fileCheckpointingEnabled respectGitignore showTurnDuration
  terminalProgressBarEnabled todoFeatureEnabled copyFullResponse copyOnSelect installMethod
  autoUpdates autoUpdatesProtectedForNative lastOnboardingVersion hasIdeOnboardingBeenShown
  mcpServers`.split(/\s+/);

const QUESTIONS = `hasCompletedOnboarding bypassPermissionsModeAccepted hasSeenAutoDefaultNotice
  hasAcknowledgedCostThreshold shiftEnterKeyBindingInstalled optionAsMetaKeyInstalled`.split(/\s+/);

const PROJECT_QUESTIONS = `hasTrustDialogAccepted hasCompletedProjectOnboarding
  hasClaudeMdExternalIncludesApproved hasClaudeMdExternalIncludesWarningShown`.split(/\s+/);

const PROJECT_CHOICES = `mcpServers disabledMcpServers enabledMcpServers enabledMcpjsonServers
  disabledMcpjsonServers enableAllProjectMcpServers allowedTools`.split(/\s+/);

/** The default account keeps it beside its directory, and any other inside it. */
export function stateFile(directory: string, env: Env): string {
  const isDefault = canonical(directory) === canonical(join(homeOf(env), ".claude"));
  return join(isDefault ? homeOf(env) : directory, ".claude.json");
}

/** By a list of what to take, so that no new key of an account's identity can slip through. */
export const STATE_MIRROR: Mirror = {
  name: ".claude.json",
  locate: stateFile,
  questions: [...QUESTIONS, ...PROJECT_QUESTIONS],
  pick(state, from) {
    const projects = mapValues(tableOf(state.projects), (project) =>
      pickBy(pick(tableOf(project), [...PROJECT_QUESTIONS, ...PROJECT_CHOICES]), isSet),
    );
    return {
      ...pick(state, PREFERENCES),
      ...pickBy(pick(state, QUESTIONS), isSet),
      projects: pickBy(projects, isSet),
      // Claude uses its memory unasked only under the real path, and not through a link.
      env: { [MEMORY_VARIABLE]: from },
    };
  },
};

/** What an account's state file says for a launch in one folder. */
export interface FolderState {
  isTrusted: boolean;
  /** User and local servers, by name. */
  servers: Table;
  disabledServers: string[];
}

/** A Mac's disk may spell é as two characters. Claude there knows the folder by the one. */
export function composed(folder: string): string {
  return system.name === "macos" ? folder.normalize("NFC") : folder;
}

export function stateIn(cwd: string, state: Table): FolderState {
  const projects = tableOf(state.projects);
  const projectAt = (folder: string): Table =>
    tableOf(projects[composed(folder).replaceAll("\\", "/")]);
  const project = projectAt(projectRoot(cwd));
  return {
    isTrusted: foldersUpFrom(canonical(cwd)).some(
      (folder) => projectAt(folder).hasTrustDialogAccepted === true,
    ),
    servers: { ...tableOf(state.mcpServers), ...tableOf(project.mcpServers) },
    disabledServers: [project.disabledMcpServers ?? [], project.disabledMcpjsonServers ?? []]
      .flat()
      .map(String),
  };
}

/** Empty when it is damaged: Claude would not obey it either. */
export function stateOf(directory: string, env: Env): Table {
  return readTable(stateFile(directory, env)) ?? {};
}

/** Claude files local servers and memory under the main checkout, from any of its worktrees. */
export function projectRoot(cwd: string): string {
  const root = projectFolders(canonical(cwd)).at(-1) ?? cwd;
  const main = /^gitdir: (.+)[/\\]\.git[/\\]worktrees[/\\]/.exec(
    readText(join(root, ".git")) ?? "",
  );
  return main?.[1] ? resolve(root, main[1]) : root;
}

function isSet(value: unknown): boolean {
  return typeof value === "object" ? Object.keys(value ?? {}).length > 0 : Boolean(value);
}
