import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathVariable } from "#main/system/environment.ts";
import type { HelperSetting } from "#main/system/helper-process.ts";

/**
 * Runs `agy` with no self-update and no browser. Signed out, it opens a sign-in page on every run
 * and has no switch against that, so the programs that it would open it with do nothing.
 */
export async function unattended<T>(
  setting: HelperSetting,
  run: (setting: HelperSetting) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "spillway-agy-"));
  const path = pathVariable(setting.env);
  const env = {
    ...setting.env,
    AGY_CLI_DISABLE_AUTO_UPDATE: "true",
    BROWSER: join(folder, "open"),
    [path]: [folder, setting.env[path]].filter(Boolean).join(delimiter),
  };
  try {
    for (const name of ["open", "xdg-open"])
      await writeFile(join(folder, name), "#!/bin/sh\n", { mode: 0o700 });
    return await run({ ...setting, env });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Past any notice that comes before it. */
export function printedJson(output: string): string {
  return output.slice(Math.max(output.search(/^\{/m), 0));
}
