import {
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  type Stats,
  statSync,
  type WriteFileOptions,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";

/** Undefined when there is no such file. Any other failure is thrown. */
export function readText(file: string): string | undefined {
  return statOf(file)?.isFile() ? readFileSync(file, "utf8") : undefined;
}

/** Replaces a file and never rewrites it, since a shell may be reading the old one. */
export function replaceFile(file: string, text: string, options: WriteFileOptions): void {
  writeFileSync(`${file}.new`, text, options);
  renameSync(`${file}.new`, file);
}

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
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
