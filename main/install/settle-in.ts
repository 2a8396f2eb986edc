import type { Services } from "#main/services.ts";
import { installShims, shimFile, shimsStatus } from "#main/shims/shims.ts";
import { readText } from "#main/system/files.ts";
import { writeOwnCommand } from "./own-command.ts";

/**
 * Points the `spillway` command and the shims at the app that is starting, which may have been
 * moved or updated. The copy started last wins: it is the one that can surely read the store.
 */
export function settleIn(services: Services): void {
  try {
    writeOwnCommand(services);

    const { directory, commands } = shimsStatus(services);
    const callsUs = (command: string): boolean | undefined =>
      readText(shimFile(directory, { command }))?.includes(services.cliFolder);
    if (!commands.every(callsUs)) installShims(services, directory, false);
  } catch (error) {
    services.report(error);
  }
}
