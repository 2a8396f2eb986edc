import type { Env } from "#main/system/environment.ts";
import { PERMISSIONS } from "#shared/agents/vocabulary.ts";
import type { ProviderId } from "#shared/quota/provider.ts";
import type { OwnSignIn } from "#shared/rules/decision.ts";
import type { Ban, Note, Customizations } from "./customizations.ts";

/** A command line of one CLI, with all that surrounds it. */
export interface Invocation {
  args: readonly string[];
  env: Env;
  cwd: string;
  /** Which of the agent's streams are a terminal. */
  terminal: { stdin: boolean; stdout: boolean };
}

export interface ModelChoice {
  model: string | null;
  effort: string | null;
}

export interface ModelChange extends ModelChoice {
  /** The model that will run has no efforts. For a CLI that would refuse one. */
  takesNoEffort?: boolean;
}

/** The model that the CLI would use, wherever it is set, and the effort that this launch asks for. */
export interface LaunchCommand extends ModelChoice {
  /** What holds while `effort` is null. It is a choice for this CLI alone, and never goes to another. */
  savedEffort: string | null;
  /** Null when the CLI would use the sign-in of its account's directory. */
  ownSignIn: OwnSignIn | null;
}

/** The first of these sources that is in use. */
export function signInBy(
  kind: OwnSignIn["kind"],
  ...sources: (string | false | undefined)[]
): OwnSignIn | null {
  const source = sources.find(Boolean);
  return source ? { kind, source } : null;
}

/**
 * What an agent may do unasked, narrowest first: only read; read, and ask for more; edit its
 * folders; what an automatic reviewer allows; anything.
 */
export type Permission = (typeof PERMISSIONS)[number];

export function narrowest(first: Permission, ...others: Permission[]): Permission {
  return PERMISSIONS.find((level) => level === first || others.includes(level)) ?? first;
}

/** A launch in no CLI's words: all that can cross from one to another. */
export interface PortableLaunch {
  /** Null when there is none, or it comes on stdin. */
  prompt: string | null;
  headless: boolean;
  permission: Permission;
  cwd: string;
  extraFolders: string[];
  /** Leave no conversation on disk. */
  ephemeral: boolean;
  /** A JSON Schema for the answer, as text. */
  answerSchema: string | null;
  /** The CLI would wait for a piped stdin however long it stays silent. */
  waitsForStdin: boolean;
  /** The CLI would leave stdin to whatever runs next, so another must not swallow it. */
  ignoresStdin?: boolean;
  images?: string[];
  /** The name that its own CLI has for the output that the caller expects, unless that is text. */
  format?: string | undefined;
  /** A file that must get the answer too. */
  answerFile?: string | undefined;
  worktree?: Worktree | undefined;
  /** What it has where it was typed, and would have in no other CLI. */
  losses?: string[];
}

/** A Git worktree to work in, where and as its own CLI would have made it. */
export interface Worktree {
  folder: string;
  /** Null for a detached head. */
  branch: string | null;
  /** It starts from the first of these that exists. */
  bases: string[];
}

/** How a headless run ended. */
export interface RunResult {
  answer: string;
  isError: boolean;
  sessionId: string | null;
  tokens: { input: number; cacheWrite: number; cacheRead: number; output: number } | null;
}

/** `unenforced` holds those of the given bans that the CLI cannot be held to. */
export type Restricted = Rewrite & { unenforced: Ban[] };

export interface Rewrite extends Partial<Pick<Invocation, "env">> {
  args: readonly string[];
  /** File work that must come before the launch, and must not happen for `explain`. */
  prepare?: (() => void) | undefined;
  /** What the agent will lack there, each as a few words for the launch's line: "your memory". */
  losses?: string[];
  /** Set when the new CLI would hang on a silent stdin that the old one gives up on. */
  closeSilentStdin?: boolean;
  /** Set when the new CLI reads no stdin. Piped input must join its prompt, the last argument. */
  stdinIntoPrompt?: boolean;
}

/** The command cannot go there as it is. The message says why, and completes "skipped: …". */
export class CannotFollow extends Error {}

export function noEqual(flag: string): CannotFollow {
  return new CannotFollow(`${flag} has no equal in another CLI`);
}

export function noSuchLimit(flag: string): CannotFollow {
  return new CannotFollow(`no other CLI can keep the limit of ${flag}`);
}

export const RESUME_CANNOT_CROSS = "a conversation cannot move to another CLI";
export const FORMAT_CANNOT_CROSS = "another CLI would break the output format that was asked for";

/** Every `directory` is the account's, which holds the CLI's settings. */
export interface LaunchSyntax {
  /** Null for sign-in, help and the like, which always pass. */
  read(invocation: Invocation, directory: string): LaunchCommand | null;
  /** The folders that its flags, or the conversation that it resumes, have it work in. */
  placesOf?(invocation: Invocation, directory: string): string[];
  /** Sets the model or effort that is not null, and clears what would defeat it. May throw too. */
  withModel(invocation: Invocation, choice: ModelChange): Rewrite;
  /** Takes the user's restrictions and a resumed conversation along. May throw `CannotFollow`. */
  redirect?(invocation: Invocation, directories: { from: string; to: string }): Rewrite;
  /**
   * The arguments under which a resume in `directory` opens the conversation as it was last left,
   * on that account or one of the `others`. It fetches the turns that are only there.
   */
  reopen?(invocation: Invocation, directory: string, others: readonly string[]): readonly string[];
  /** Whether it goes on with an earlier conversation, or forks one. */
  resumes?(invocation: Invocation): boolean;
  /** The arguments under which this launch can be moved later. Null when it never can. */
  movable?(invocation: Invocation): readonly string[] | null;
  customizations(invocation: Invocation, directory: string): Customizations;
  /** The provider whose MCP servers, skills and hooks this CLI loads beside its own. */
  borrowsFrom?: ProviderId;
  /** Holds a command that we spelled to these bans. `guard` is a shell command for `guard.cjs`. */
  restrict?(invocation: Invocation, bans: readonly Ban[], guard: string): Restricted;
  /** Gives a command that we spelled these notes. Its losses name those that it cannot take. */
  withNotes?(invocation: Invocation, notes: readonly Note[]): Rewrite;
  /** Reads the output of a launch with a `format`. Without this, all of the output is the answer. */
  readRun?(output: string): RunResult;
  /** Another CLI's run, as this one prints it in the `format` that its `toPortable` gave. */
  printRun?(format: string, run: RunResult & { durationMs: number }): string;
  /** May throw `CannotFollow`. */
  toPortable(invocation: Invocation, directory: string): PortableLaunch;
  /** May throw `CannotFollow`. `scratch` is a private folder for files that a flag must name. */
  fromPortable(launch: PortableLaunch, scratch: string, env: Env): Rewrite;
}

/** `/review` is a command to one CLI, and other text or another command to the next. */
export function refuseSlashCommand(prompt: string | null): void {
  if (prompt !== null && /^\s*\/[\w:-]+(\s|$)/.test(prompt)) {
    throw new CannotFollow("a slash command means something else in another CLI");
  }
}
