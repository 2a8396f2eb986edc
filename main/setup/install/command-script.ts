import { SHIM_MARK } from "#main/system/find-program.ts";
import { quote } from "#main/system/shell-words.ts";

export interface CommandRecipe {
  /** The app's own program, which acts as Node. */
  runtime: string;
  script: string;
  /** Set when the user has moved the data folder, since cron would not know. */
  dataFolder: string | null;
}

export const PURPOSE = `${SHIM_MARK}: the spillway command. The app rewrites this file when it starts.`;
export const GONE = "spillway: the app has been moved or removed. Start it once, or delete";

export function shCommand({ runtime, script, dataFolder }: CommandRecipe): string {
  const home = dataFolder === null ? "" : `SPILLWAY_HOME=\${SPILLWAY_HOME:-${quote(dataFolder)}} `;
  return `#!/bin/sh
# ${PURPOSE}
[ -x ${quote(runtime)} ] && [ -f ${quote(script)} ] || { echo "${GONE} $0." >&2; exit 127; }
${home}ELECTRON_RUN_AS_NODE=1 exec ${quote(runtime)} ${quote(script)} "$@"
`;
}
