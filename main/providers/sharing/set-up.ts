import { join } from "node:path";
import type { Env } from "#main/system/environment.ts";
import { entriesOf } from "#main/system/files.ts";
import type { ConversationFiles, Directories } from "../conversation-files.ts";
import type { Invocation } from "../launch-syntax.ts";

export type Table = Record<string, unknown>;

/** All that a user has in an account's directory beside the sign-in. */
export interface SetUp {
  conversations: ConversationFiles;
  /**
   * What the user writes, by entry, each with its name in a list of losses, or null if it is not
   * worth one. A leading `*` matches any start.
   */
  settings: Readonly<Record<string, string | null>>;
  /** What the CLI writes as it works: folders, and `.jsonl` files of rows. */
  records: readonly string[];
  /** Files that cannot be linked, since they hold an identity too, or the CLI replaces them. */
  mirrors: readonly Mirror[];
  /** Keys of settings files that the CLI keeps for itself, or that `lacks` tells of. */
  unremarkableKeys: readonly string[];
  /** The arguments with what a launch needs in order to work through the links of `to`. */
  throughLinks?(invocation: Invocation, directories: Directories): readonly string[];
  /** What `to` lacks beyond whole entries, in any folder. */
  lacks?(directories: Directories): string[];
}

export interface Mirror {
  name: string;
  /** Where an account keeps it, if not always in its directory. */
  locate?: (directory: string, env: Env) => string;
  /** Its JSON may have comments, which the CLI does not miss. */
  hasComments?: true;
  /** The part that is the user's, and no account's. `from` is the default account's directory. */
  pick(settings: Table, from: string): Table;
  /** Keys whose `false` only means that the question was not asked yet. */
  questions?: readonly string[];
}

/** The entries of `settings` that this directory has, each with its name in a list of losses. */
export function settingsIn(
  { settings }: SetUp,
  directory: string,
): { name: string; path: string; loss: string | null }[] {
  const present = entriesOf(directory);
  return Object.entries(settings).flatMap(([pattern, loss]) =>
    present
      .filter((name) =>
        pattern.startsWith("*") ? name.endsWith(pattern.slice(1)) : name === pattern,
      )
      .map((name) => ({ name, path: join(directory, name), loss })),
  );
}

export function isTable(value: unknown): value is Table {
  return (
    typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date)
  );
}

export function tableOf(value: unknown): Table {
  return isTable(value) ? value : {};
}
