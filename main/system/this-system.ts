// The one file that asks which system this is.
import { linux } from "./linux.ts";
import { macos } from "./macos.ts";
import type { System } from "./system.ts";
import { windows } from "./windows.ts";

/**
 * Tests have us act as on another system with `SPILLWAY_TEST_SYSTEM=macos:HOME`. It holds only in
 * that very home, so one that strays into a user's shell changes nothing.
 */
export function systemOf(platform: NodeJS.Platform, env: NodeJS.ProcessEnv): System {
  const imitated = [linux, macos, windows].find(
    ({ name }) => env.SPILLWAY_TEST_SYSTEM === `${name}:${env.HOME}`,
  );
  if (imitated) return imitated;
  if (platform === "win32") return windows;
  return platform === "darwin" ? macos : linux;
}

export const system = systemOf(process.platform, process.env);

/** Which build of a native module this process can load, whatever a test imitates. */
export const NATIVE_BUILD = `${process.platform}-${process.arch}`;
