import { z } from "zod";
import { readText } from "#main/system/files.ts";
import { type HelperSetting, runHelper } from "#main/system/helper-process.ts";
import { loginKeychain, securityTool } from "#main/system/keychain.ts";
import type { FailedScan, ScanContext } from "../provider.ts";
import { failed, parseJson } from "../replies.ts";
import { tokenFile } from "./places.ts";

const NOT_IN_KEYCHAIN = "could not be found";
const SIGNED_OUT = failed("signed-out", "Cursor is signed out.");

/** The CLI's token. The editor has a sign-in of its own, which we leave alone. */
export async function tokenOf(context: ScanContext): Promise<string | FailedScan> {
  const file = tokenFile(context.directory, context.env);
  if (file === null) return fromKeychain({ ...context, program: securityTool(context.env) });
  return (
    parseJson(z.object({ accessToken: z.string() }), readText(file))?.accessToken || SIGNED_OUT
  );
}

export async function fromKeychain(security: HelperSetting): Promise<string | FailedScan> {
  const args = "find-generic-password -a cursor-user -s cursor-access-token -w".split(" ");
  const { output, errorText } = await runHelper(security, [...args, loginKeychain(security.env)]);
  if (output.trim()) return output.trim();
  if (errorText.includes(NOT_IN_KEYCHAIN)) return SIGNED_OUT;

  // Asking again would put the keychain's question on the screen at every poll.
  const message = 'The keychain withheld Cursor\'s sign-in. Refresh, and choose "Always Allow".';
  return { ...failed("unreachable", message), retryAfter: Infinity };
}
