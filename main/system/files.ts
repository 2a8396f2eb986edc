import {
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  type Stats,
  statSync,
  type WriteFileOptions,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { system } from "./this-system.ts";

/** Undefined when there is no such file. Any other failure is thrown. */
export function readText(file: string): string | undefined {
  return statOf(file)?.isFile() ? readFileSync(file, "utf8") : undefined;
}

const DRAFT_ENDING = ".spillway-draft";

/**
 * `write` makes a draft, which then takes the file's place. So a reader, such as a shell, sees all
 * of the old file or all of the new, however many processes write it at once.
 */
export function writeAtomically(file: string, write: (draft: string) => void): void {
  const draft = `${file}.${process.pid}-${Math.random().toString(36).slice(2, 8)}${DRAFT_ENDING}`;
  try {
    write(draft);
    system.renameOver(draft, file);
  } catch (error) {
    if (statOf(draft)) rmSync(draft);
    throw error;
  }
}

export function replaceFile(file: string, data: string | Buffer, options?: WriteFileOptions): void {
  writeAtomically(file, (draft) => writeFileSync(draft, data, options));
}

/** Those that a killed process left. Only for a file that nobody else can be writing. */
export function removeDraftsOf(file: string): void {
  const name = basename(file);
  for (const entry of entriesOf(dirname(file))) {
    const isDraft = entry.startsWith(name) && entry.endsWith(DRAFT_ENDING);
    if (isDraft && /^(\.\d+-\w*)?$/.test(entry.slice(name.length, -DRAFT_ENDING.length)))
      rmSync(join(dirname(file), entry), { force: true });
  }
}

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** True too of a link that leads nowhere, which `statOf` does not see. */
export function isTaken(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

export function entriesOf(folder: string): string[] {
  return statOf(folder)?.isDirectory() ? readdirSync(folder) : [];
}

/** One spelling for a path, through links and trailing slashes. */
export function canonical(path: string): string {
  return statOf(path) ? realpathSync.native(path) : resolve(path);
}

/** The folder itself, then each one above it. */
export function foldersUpFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** From the working folder up to the root of its repository. */
export function projectFolders(cwd: string): string[] {
  const folders = foldersUpFrom(cwd);
  const root = folders.findIndex((folder) => statOf(join(folder, ".git")));
  return root === -1 ? [cwd] : folders.slice(0, root + 1);
}
