import type { ProviderId } from "#shared/quota/provider.ts";
import type { Resumption } from "../conversations.ts";
import type { Invocation } from "../launch-syntax.ts";
import type { Entry, Step, Task } from "./conversation.ts";
import type { NewFiles } from "./new-files.ts";
import type { Origin } from "./origin.ts";

export type { Origin };

/** One CLI's conversations, as another CLI can take them. Every `directory` is an account's. */
export interface History {
  has(directory: string, id: string): boolean;
  /** Zero when there is no such conversation. */
  changedAt(directory: string, id: string): number;
  /** The one that the CLI would continue in this folder, if it changed at or after `since`. */
  latest(directory: string, cwd: string, wanted: LatestWanted): LatestConversation | null;
  /** Where a conversation was last handed over from. Null for one that began here. */
  originOf(directory: string, id: string): Origin | null;
  /** Turns a fresh command line with no prompt into one that resumes the conversation. */
  resume(invocation: Invocation, id: string, prompt: string | null): Resumption;
  /**
   * What this command line would resume. Null for a fresh start, a picker, or an unknown name. An
   * id is given even if there is no such conversation.
   */
  resumedBy(invocation: Invocation, directory: string): Resumed | null;

  /** How many bytes of text the model can take, and still have room to work. */
  roomOf(model: string | null): number;
  /** Null when there is no such conversation. */
  read(directory: string, id: string): ReadConversation | null;
  /** Gives the id of the new conversation. */
  write(conversation: NewConversation, files: NewFiles): string;
}

export interface LatestWanted {
  /** An interactive launch passes over the conversations that a headless one began. */
  headless: boolean;
  since?: number;
}

export interface LatestConversation {
  id: string;
  changedAt: number;
}

export interface ConversationAddress {
  provider: ProviderId;
  directory: string;
  id: string;
}

export interface Resumed {
  id: string;
  prompt: string | null;
  /** The command line as a fresh start: without the flags that resume, and without the prompt. */
  rest: Invocation;
}

export interface ReadConversation {
  file: string;
  skippedRows: number;
  /** What the CLI itself would resume. */
  whole: Turns;
  /** What came after its last hand-over. Null if it had none, or was rewound to before it. */
  gained: (Turns & { origin: Origin }) | null;
}

export interface Turns {
  /** Reads the file as it goes. */
  entries(): Iterable<Entry>;
  /** The to-do list as these turns left it, even if they were compacted since. */
  tasks: Task[];
}

export interface NewConversation {
  directory: string;
  cwd: string;
  headless: boolean;
  origin: Origin;
  /** A conversation of this CLI's own, of which the new one begins as a copy. */
  base: Omit<ConversationAddress, "provider"> | null;
  /** Tells the model where the steps come from. It goes before them. */
  note: string | null;
  steps: Step[];
}

export function latestIfSince(
  latest: LatestConversation,
  { since = 0 }: LatestWanted,
): LatestConversation | null {
  return latest.changedAt >= since ? latest : null;
}
