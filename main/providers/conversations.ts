import type { TurnOutcome } from "#shared/agents/next-step.ts";
import type { BackgroundCommand } from "./background-commands.ts";
import type { ConversationFiles } from "./conversation-files.ts";
import type { Invocation, Rewrite } from "./launch-syntax.ts";

/** How to follow an interactive agent from outside, and start it again where it was. */
export interface Conversations {
  files?: ConversationFiles;
  watch(agent: WatchedAgent): ConversationWatcher;
  /** Takes back what `movable` added, where the installed version would refuse it. */
  fitToVersion?(program: string, invocation: Invocation): Promise<readonly string[]>;
  /** Whether the user has told this CLI that they trust the folder. */
  trusts?(invocation: Invocation, directory: string): boolean;
  /** The arguments under which it does not ask about trust in its folder. They change no setting. */
  trusting?(invocation: Invocation, directory: string): readonly string[];
}

export interface WatchedAgent {
  invocation: Invocation;
  /** The directory of the account that it runs on. */
  directory: string;
  /** Its conversation's earlier rows are another run's, and say nothing about this one. */
  startedAt: number;
  /** The program that we started and those beneath it, nearest first. */
  processes(): number[];
  openFilesOf(pid: number): string[];
  /** The rows of its screen. Null while a menu hides the input box, and what stands above that. */
  screen(): { rows: string[]; hasDraft: boolean } | null;
  /** How often the user has pressed a key that may have sent a message. */
  messagesSent(): number;
}

export interface ConversationWatcher {
  /** Null until the CLI is past its opening questions. */
  look(): AgentState | null;
  /** What the agent started and left running. */
  backgroundCommands(): BackgroundCommand[];
  /**
   * The command that goes on from here, under the account in `directory`, with the model, effort
   * and permissions now in force. Also works after the agent has ended. May throw `CannotFollow`.
   */
  resume(directory: string, prompt: string | null): Resumption;
  /** The same for a new conversation, with no prompt. For a CLI whose agents can be handed over. */
  afresh?(): Invocation;
}

export interface Resumption extends Rewrite, Partial<Pick<Invocation, "cwd">> {
  /** The prompt, where it cannot be an argument and must be typed. */
  promptToType?: string | null;
}

export interface AgentState {
  /** Null until the CLI has written the conversation down. */
  conversationId: string | null;
  /** In a turn, or asking the user something about one. */
  isBusy: boolean;
  /** How many messages the CLI holds back for later turns. */
  queued: number;
  /**
   * Whether the CLI has written down which conversation is open, and its mode, model and effort.
   * While false, keys pressed since the latest turn may have made a choice that `resume` would undo.
   */
  isRecorded?: boolean;
  /** When the latest turn began; 0 before the first. */
  promptedAt: number;
  /** Null until the provider first answers. */
  outcome: TurnOutcome | null;
  /** After a limit: it will take its task up again at the reset. */
  continuesByItself?: boolean;
  /** Those in use, where they may differ from the launch's. */
  model?: string | null;
  effort?: string | null;
}

/** What a conversation's files say about its turns. */
export type Turns = Pick<AgentState, "isBusy" | "promptedAt" | "outcome"> & { turnsBegun: number };
