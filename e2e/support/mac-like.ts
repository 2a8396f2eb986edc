// The part of a Mac that one box can imitate. `npm run test:mac-like` adds the rest.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "./lived-in/files.ts";
import { REAL_CLIS } from "./paths.ts";
import type { Sandbox } from "./sandbox.ts";
import { keychainOf } from "./sign-ins/keychain.ts";

/** In that run, every box is like a Mac. */
export const IS_MAC_LIKE_RUN = process.env.SPILLWAY_TEST_MAC_LIKE !== undefined;
/** It has mounts of its own, unless it lacks the right to them. */
export const HAS_OWN_MOUNTS = process.env.SPILLWAY_TEST_MAC_LIKE === "with-mounts";

export const MAC_DATA_FOLDER = "Library/Application Support/Spillway";
export const LOGIN_KEYCHAIN = "Library/Keychains/login.keychain-db";

const SECURITY = `#!/bin/sh
[ "$1" = show-keychain-info ] && [ -f "$2" ] || exit 50
[ -z "$SSH_CONNECTION" ] || { echo "User interaction is not allowed." >&2; exit 36; }
`;

export function makeLikeAMac(box: Sandbox): void {
  const { env, home } = box;
  env.SPILLWAY_TEST_SYSTEM = `macos:${home}`;
  env.SHELL = "/bin/zsh";
  delete env.SPILLWAY_HOME;
  box.spillwayHome = join(home, MAC_DATA_FOLDER);

  // As /var leads into /private. A Mac's TMPDIR also ends in a slash.
  symlinkSync(env.TMPDIR!, join(box.root, "var"));
  env.TMPDIR = join(box.root, "var/");

  mkdirSync(keychainOf(box.stateDir, "claude"), { recursive: true });
  writeFiles(home, { [LOGIN_KEYCHAIN]: "" });
  mkdirSync(join(home, ".local/bin"), { recursive: true });
  writeFileSync(join(home, ".local/bin/security"), SECURITY, { mode: 0o755 });
}

/** Claude's build for Linux has no Keychain, but can be told to keep its sign-in elsewhere. */
export function installClaudeWithKeychain({ stateDir }: Sandbox, path: string): void {
  const item = `${keychainOf(stateDir, "claude")}/item$CLAUDE_CONFIG_DIR-end`;
  const launcher = `#!/bin/sh
export CLAUDE_SECURESTORAGE_CONFIG_DIR="${item}\${SSH_CONNECTION:+-locked}"
exec "${REAL_CLIS}/claude" "$@"
`;
  writeFileSync(path, launcher, { mode: 0o755 });
}
