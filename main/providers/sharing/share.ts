import { join } from "node:path";
import { attempt, identity } from "es-toolkit";
import type { Env } from "#main/system/environment.ts";
import { entriesOf, statOf } from "#main/system/files.ts";
import type { Directories } from "../conversation-files.ts";
import { KeptCopies } from "./kept-copies.ts";
import { isLink, link } from "./links.ts";
import { canBeMirrored, updateMirror } from "./mirror.ts";
import { type SetUp, settingsIn } from "./set-up.ts";
import { shareRecords } from "./share-records.ts";

/**
 * Makes `to`, a directory of ours, the default account in `from` with another sign-in. A step that
 * fails stops no other and no launch: `lacksOf` then tells what is missing.
 */
export function shareSetUp(setUp: SetUp, directories: Directories, env: Env): void {
  const { from, to } = directories;
  if (!statOf(from) || !statOf(to)) return;

  const copies = new KeptCopies(directories);
  for (const { name } of settingsIn(setUp, from))
    attempt(() => shareSetting(name, directories, copies, env));
  attempt(() => copies.finish());
  for (const mirror of setUp.mirrors) attempt(() => updateMirror(mirror, directories, env));
  attempt(() => shareRecords(setUp, directories));
}

function shareSetting(name: string, directories: Directories, copies: KeptCopies, env: Env): void {
  const [original, path] = [join(directories.from, name), join(directories.to, name)];
  // A mirror keeps what the further account has added, which a copy could not.
  if (!canBeMirrored(name)) copies.linkOrCopy(name);
  else if (statOf(original)) link(original, path, "file");
  if (isLink(path)) return;

  // The CLI made its own there before the user had one, or the link was refused.
  if (canBeMirrored(name)) updateMirror({ name, pick: identity }, directories, env);
  for (const child of entriesOf(original)) copies.linkOrCopy(join(name, child));
}
