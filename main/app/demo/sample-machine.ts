import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { pick } from "es-toolkit";
import { providerOf, PROVIDERS } from "#main/providers/providers.ts";
import type { Env } from "#main/system/environment.ts";
import { terminalRuntime } from "#main/system/runtimes.ts";
import { quote } from "#main/system/shell-words.ts";
import { system } from "#main/system/this-system.ts";
import { SAMPLE_ACCOUNTS } from "./story.ts";

/** All that the demo takes from the real environment. No key or account folder is among them. */
const HARMLESS = ["LANG", "TZ", "SHELL", "TMPDIR", "TEMP", "SystemRoot", "ComSpec", "PATHEXT"];

export interface SampleMachine {
  root: string;
  env: Env;
}

/** A throwaway home, and a PATH on which every agent command is a stand-in. */
export function makeSampleMachine(standInScript: string, startedAt: number): SampleMachine {
  const root = mkdtempSync(join(tmpdir(), "spillway-demo-"));
  const home = join(root, "home");
  const bin = join(root, "bin");
  const systemPath = process.env.SystemRoot
    ? [dirname(terminalRuntime(process.env)), join(process.env.SystemRoot, "System32")]
    : ["/usr/bin", "/bin"];
  const env = {
    ...pick(process.env, HARMLESS),
    HOME: home,
    USERPROFILE: home,
    PATH: [bin, ...systemPath].join(delimiter),
    SPILLWAY_HOME: join(root, "data"),
  };

  mkdirSync(bin);
  // Providers with no sample get one too, or the user's real CLI would be found in its place.
  for (const { command } of PROVIDERS) {
    writeProgram(join(bin, command), [process.execPath, standInScript, command, String(startedAt)]);
  }
  for (const { provider } of SAMPLE_ACCOUNTS) {
    mkdirSync(providerOf(provider).layout.defaultDirectory(env), { recursive: true });
  }
  return { root, env };
}

/** The user may have no Node, so Electron runs the script or, on Windows, the app's own Node. */
function writeProgram(path: string, words: string[]): void {
  if (!system.isPosix) {
    const [, ...argv] = words;
    const load = `import(require("node:url").pathToFileURL(process.argv[1]));`;
    writeFileSync(`${path}.cjs`, `process.argv.splice(1, 1, ...${JSON.stringify(argv)});\n${load}`);
    writeFileSync(`${path}.cmd`, `@node "%~dp0${basename(path)}.cjs" %*\r\n`);
  } else {
    const script = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${words.map(quote).join(" ")} "$@"\n`;
    writeFileSync(path, script, { mode: 0o755 });
  }
}
