import { basename, join } from "node:path";
import { entriesOf, projectFolders, readText } from "#main/system/files.ts";
import { system } from "#main/system/this-system.ts";

/** One thing that an agent must not do, in no CLI's words. */
export type Ban =
  /** `glob` is absolute, and covers all beneath what it matches. Unreadable is uneditable too. */
  | { kind: "read" | "edit"; glob: string }
  | { kind: "edit-outside"; folders: string[] }
  /** `*` stands for any text, and a closing ` *` for no text too. */
  | { kind: "command" | "mcp-tool"; pattern: string }
  /** A command that hears of each shell command first, as a `PreToolUse` hook, and may refuse it. */
  | { kind: "hook"; command: string; projectFolder: string }
  /** "commands" still lets it look at files, by whatever means its CLI has for that. */
  | { kind: "commands" | "tools" | "web" | "leaving-the-sandbox" }
  /** What only its own CLI understands. */
  | { kind: "unknown" };

export const UNKNOWN: Ban = { kind: "unknown" };

/** A deny rule or a guard, as the user knows it. It holds where each of its bans does. */
export interface Restriction {
  name: string;
  /** Null when it belongs to this launch alone, so that no acceptance in a rule can cover it. */
  file: string | null;
  bans: Ban[];
}

export interface Note {
  /** Null for one that a flag or a setting gives. */
  file: string | null;
  text: string;
}

/** What the user has put around a launch. */
export interface Customizations {
  restrictions: Restriction[];
  notes: Note[];
  /** What no other CLI is given, such as "MCP servers". */
  extras: string[];
}

export function bansOf<Kind extends Ban["kind"]>(
  bans: readonly Ban[],
  kind: Kind,
): (Ban & { kind: Kind })[] {
  return bans.filter((ban): ban is Ban & { kind: Kind } => ban.kind === kind);
}

/** For files whose rules we do not take apart. */
export function wholeFiles(files: readonly string[]): Restriction[] {
  return files.map((file) => ({ name: "the deny rules", file, bans: [UNKNOWN] }));
}

export function notesIn(files: readonly string[]): Note[] {
  return files.flatMap((file) => {
    const text = readText(file)?.trim();
    return text ? [{ file, text }] : [];
  });
}

/** The `AGENTS.md` of these folders and of the project, the most general first. */
export function agentsNotes(cwd: string, ...own: string[]): Note[] {
  const folders = [...own, ...projectFolders(cwd).toReversed()];
  return notesIn(folders.map((folder) => join(folder, "AGENTS.md")));
}

export function namesOf(notes: readonly Note[]): string[] {
  return notes.map(({ file }) => (file === null ? "your system prompt" : basename(file)));
}

/** Half of what an argument holds, which leaves room for escapes. A `.cmd` launcher holds less. */
const MAX_NOTES_BYTES = system.hasCmdLaunchers ? 3000 : 60_000;

/** The notes as one argument. A file that does not fit is named for the agent to read. */
export function notesText(notes: readonly Note[]): string {
  let room = MAX_NOTES_BYTES;
  const parts = notes.map(({ file, text }) => {
    const size = Buffer.byteLength(text);
    if (file !== null && (size > room || text.includes("\0")))
      return `Read ${file} before you begin, and follow it.`;
    room -= size;
    return file === null ? text : `The user keeps these notes in ${file}:\n\n${text}`;
  });
  const text = parts.join("\n\n");
  // A `.cmd` launcher drops all that follows a line break.
  return system.hasCmdLaunchers ? text.replaceAll(/\s+/g, " ") : text;
}

/** A name with a leading dot is the CLI's own. */
export function hasSkills(...folders: string[]): boolean {
  return folders.some((folder) =>
    entriesOf(join(folder, "skills")).some((name) => !name.startsWith(".")),
  );
}

/** The names whose test holds. */
export function present(parts: Record<string, unknown>): string[] {
  return Object.keys(parts).filter((name) => parts[name]);
}

export function matchesPattern(text: string, pattern: string): boolean {
  if (pattern.endsWith(" *") && matchesPattern(text, pattern.slice(0, -2))) return true;
  const [first = "", ...others] = pattern.split("*");
  const last = others.pop();
  if (last === undefined) return text === first;

  let end = text.startsWith(first) ? first.length : -1;
  for (const part of others) {
    const start = end === -1 ? -1 : text.indexOf(part, end);
    end = start === -1 ? -1 : start + part.length;
  }
  return end !== -1 && text.slice(end).endsWith(last);
}
