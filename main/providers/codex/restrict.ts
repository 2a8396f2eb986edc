import { readText, statOf } from "#main/system/files.ts";
import { system } from "#main/system/this-system.ts";
import { type Ban, bansOf } from "../customizations.ts";
import { bansInEnvironment, GUARD_COMMAND, guardVariables, isForGuard } from "../guard-hook.ts";
import type { Invocation, Restricted } from "../launch-syntax.ts";
import { overrides, parse, tomlValue, withOverride } from "./arguments.ts";
import { configInForce, directoryIn } from "./config.ts";

const PROFILE = "spillway";

/** Codex runs a hook only if it is given the hook's hash. */
const GUARD_HOOK = {
  PreToolUse: [{ hooks: [{ type: "command", command: GUARD_COMMAND }] }],
  state: {
    "/<session-flags>/config.toml:pre_tool_use:0:0": {
      trusted_hash: "sha256:6a5d95f0705692c36de8a8d7f957c2478e2f926f574a5a601d90717f984076c0",
    },
  },
};

/** Deep enough for any project. Without a figure, Codex warns of each `**`. */
const GLOB_DEPTH = 64;

/** Files are kept from it by a profile of its sandbox, and commands by a hook. */
export function restrict(invocation: Invocation, bans: readonly Ban[], guard: string): Restricted {
  const { line, headless } = parse(invocation);
  const isUnsandboxed = line.has("--yolo");
  const neverWrites = line.value("--sandbox") === "read-only";
  const guarded = canHook(invocation) ? bans.filter(isForGuard) : [];
  const holds = (ban: Ban): boolean => {
    // Codex searches from the folder before the first wildcard, and will not search the whole disk.
    if (ban.kind === "read") return system.isPosix && !/^\/[^/]*[*?[]/.test(ban.glob);
    if (ban.kind === "edit")
      return (
        neverWrites ||
        !isGlob(ban.glob) ||
        bansOf(bans, "read").some((read) => read.glob === ban.glob && holds(read))
      );
    if (ban.kind === "leaving-the-sandbox") return !isUnsandboxed;
    return ban.kind === "web" || ban.kind === "edit-outside" || guarded.includes(ban);
  };

  const enforced = bans.filter(holds);
  let args = withProfile(invocation.args, enforced);
  if (bansOf(bans, "web").length > 0) args = withOverride(args, "web_search", "disabled");
  if (guarded.length > 0) {
    args = withOverride(args, "hooks", tomlValue(GUARD_HOOK));
    // The daemon would run the hook without the variable.
    if (!headless) args = parse({ args }).line.with(["--no-daemon"]);
  }
  const variables = guardVariables(guard, enforced);
  return {
    args,
    env: enforced.length > 0 ? { ...invocation.env, ...variables } : invocation.env,
    unenforced: bans.filter((ban) => !holds(ban)),
  };
}

/** What `restrict` has held this command to, for when its agent is handed on. Null if nothing. */
export function bansGivenTo(invocation: Invocation): Ban[] | null {
  const { default_permissions: profile, hooks } = overrides(parse(invocation).line);
  if (profile !== PROFILE && hooks !== tomlValue(GUARD_HOOK)) return null;
  return bansInEnvironment(invocation.env);
}

function canHook(invocation: Invocation): boolean {
  const { features } = configInForce(
    parse(invocation).line,
    invocation.cwd,
    directoryIn(invocation.env),
  );
  const demands = readText("/etc/codex/requirements.toml") ?? "";
  return (
    system.isPosix &&
    features?.hooks !== false &&
    !/^\s*(allow_managed_hooks_only\s*=\s*true|hooks\s*=\s*false)/m.test(demands)
  );
}

function isGlob(path: string): boolean {
  return /[*?[]/.test(path);
}

function withProfile(args: readonly string[], bans: readonly Ban[]): readonly string[] {
  const { line } = parse({ args });
  const unreadable = bansOf(bans, "read").flatMap(({ glob }) => {
    // A glob finds files only. For a path that is not there, Codex would put an empty file.
    if (isGlob(glob)) return [glob, `${glob}/**`];
    return statOf(glob) ? [glob] : [glob.replace(/\w(?=\W*$)/, "[$&]"), `${glob}/**`];
  });
  const isReadOnly = line.value("--sandbox") === "read-only";
  const uneditable = bansOf(isReadOnly ? [] : bans, "edit")
    .map(({ glob }) => glob)
    // The longer path wins, so this one would open a part of an unreadable folder.
    .filter((path) => !unreadable.some((denied) => path.startsWith(`${denied}/`)));
  const editable = bansOf(bans, "edit-outside").flatMap(({ folders }) => folders);
  if (unreadable.length + uneditable.length + editable.length === 0) return args;

  const each = (paths: string[], access: string): Record<string, string> =>
    Object.fromEntries(paths.map((path) => [path, access]));
  const filesystem = {
    glob_scan_max_depth: GLOB_DEPTH,
    ...each(editable, "write"),
    ...each(uneditable, "read"),
    ...each(unreadable, "deny"),
  };
  const profile = line.has("--yolo")
    ? { filesystem: { ":root": "write", ...filesystem }, network: { enabled: true } }
    : { extends: isReadOnly || editable.length > 0 ? ":read-only" : ":workspace", filesystem };

  // Either flag would put the profile aside, and say nothing.
  const chosen = line.with(
    [
      "-c",
      `default_permissions=${PROFILE}`,
      ...(line.has("--yolo") ? ["-c", "approval_policy=never"] : []),
    ],
    ({ name }) => name === "--sandbox" || name === "--yolo",
  );
  return withOverride(chosen, `permissions.${PROFILE}`, tomlValue(profile));
}
