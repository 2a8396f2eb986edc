import { getCACertificates, setDefaultCACertificates } from "node:tls";
import { attempt } from "es-toolkit";
import { environmentOfShell } from "#main/setup/shims/ask-shell.ts";
import { readText } from "#main/system/files.ts";
import { system } from "#main/system/this-system.ts";

/**
 * The Dock and a login item start us without the PATH, proxy and keys that the user's shell sets.
 * This puts them in our own environment, which all that we start inherits. False if the shell
 * gave no answer.
 */
export async function takeLoginEnvironment(): Promise<boolean> {
  const { env } = process;
  // A desktop that was started from the console passes on the console's TERM.
  const isFromTerminal = env.TERM && !["linux", "dumb"].includes(env.TERM);
  if (isFromTerminal || !system.isPosix) return true;

  // On a Mac the terminal sets this, and not the shell. Without it, programs assume ASCII.
  if (system.hasDock) env.LANG ||= "en_US.UTF-8";
  const { NODE_EXTRA_CA_CERTS: trusted } = env;
  const answer = await environmentOfShell(env);
  Object.assign(env, answer);
  if (env.NODE_EXTRA_CA_CERTS !== trusted) attempt(() => trust(env.NODE_EXTRA_CA_CERTS ?? ""));
  return answer !== null;
}

/** A company's proxy needs these, and Node reads the variable only as it starts. */
function trust(file: string): void {
  const certificates = readText(file)?.match(/-+BEGIN CERT[^]+?END CERTIFICATE-+/g) ?? [];
  setDefaultCACertificates([...getCACertificates(), ...certificates]);
}
