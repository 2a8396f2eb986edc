import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { dataFolder } from "#main/store/data-folder.ts";
import { checksumOf } from "#main/system/checksum.ts";
import type { Env } from "#main/system/environment.ts";
import { replaceFile } from "#main/system/files.ts";

/** A private folder of these files, for a flag or a variable to name. Equal launches share one. */
export function launchFiles(
  env: Env,
  name: string,
  files: Record<string, string>,
): { folder: string; prepare: () => void } {
  const folder = join(dataFolder(env), "scratch", `${name}-${checksumOf(JSON.stringify(files))}`);
  return {
    folder,
    prepare() {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      for (const [file, text] of Object.entries(files))
        replaceFile(join(folder, file), text, { mode: 0o600 });
    },
  };
}
