import { join } from "node:path";
import { system } from "#main/system/this-system.ts";
import { type Ban, UNKNOWN } from "../customizations.ts";
import { bansInEnvironment, GUARD_COMMAND, guardVariables, isForGuard } from "../guard-hook.ts";
import { launchFiles } from "../launch-files.ts";
import type { Invocation, Restricted } from "../launch-syntax.ts";
import { parse } from "./arguments.ts";
import { directoryIn, settingsInForce } from "./config.ts";

const GUARD_PLUGIN = "spillway-guard";
const WEB_RULES = ["url", "github-mcp-server(web_search)"];

/** Its rules hold what they can say, and a hook in a plugin of ours holds the rest. */
export function restrict(invocation: Invocation, bans: readonly Ban[], guard: string): Restricted {
  const { args, env, cwd } = invocation;
  const rules = new Set(bans.flatMap((ban) => rulesFor(ban) ?? []));
  const flags = [...rules].map((rule) => `--deny-tool=${rule}`);
  const canHook = system.isPosix && !settingsInForce(directoryIn(env), cwd).disableAllHooks;
  const guarded = bans.filter((ban) => canHook && isForGuard(ban) && !rulesFor(ban));
  // A rule keeps its viewer from a file, but neither its search nor `cat`, which it runs unasked.
  const unenforced = bans.filter(
    (ban) => ban.kind === "read" || !(rulesFor(ban) ?? guarded.includes(ban)),
  );
  if (guarded.length === 0) return { args: [...flags, ...args], unenforced };

  const hook = { type: "command", command: GUARD_COMMAND, timeout: 600 };
  const { folder, prepare } = launchFiles(env, GUARD_PLUGIN, {
    "plugin.json": JSON.stringify({ name: GUARD_PLUGIN, hooks: "hooks.json" }),
    "hooks.json": JSON.stringify({ hooks: { PreToolUse: [{ matcher: "*", hooks: [hook] }] } }),
  });
  return {
    args: [...flags, `--plugin-dir=${folder}`, ...args],
    env: { ...env, ...guardVariables(guard, guarded) },
    prepare,
    unenforced,
  };
}

/** What the hook holds this command to, for when its agent is handed on. Null if it has none. */
export function bansOfGuard(invocation: Invocation): Ban[] | null {
  const plugins = parse(invocation).values("--plugin-dir");
  return plugins.some((folder) => folder.includes(GUARD_PLUGIN))
    ? bansInEnvironment(invocation.env)
    : null;
}

/** Null where no rule says it. */
function rulesFor(ban: Ban): string[] | null {
  if (ban.kind === "commands") return ["shell"];
  if (ban.kind === "web") return WEB_RULES;
  if (ban.kind === "command") {
    const words = /^([\w ./:=@-]+) \*$/.exec(ban.pattern)?.[1];
    return words ? [`shell(${words}:*)`] : null;
  }
  // The CLI will not start with a bracket in a rule.
  if (!("glob" in ban) || /[()]/.test(ban.glob)) return null;
  const kinds = ban.kind === "read" ? ["read", "write"] : ["write"];
  return kinds.flatMap((kind) => [`${kind}(${ban.glob})`, `${kind}(${ban.glob}/**)`]);
}

/** What a `--deny-tool` rule forbids. One against all writing lowers the permission level instead. */
export function bansOfRule(rule: string, cwd: string): Ban[] {
  const [, kind = "", scope] = /^([^(]+)(?:\((.+)\))?$/s.exec(rule) ?? [];
  if (kind === "url" || WEB_RULES.includes(rule)) return [{ kind: "web" }];
  if (kind === "shell")
    return [
      scope ? { kind: "command", pattern: `${scope.replace(/:\*$/, "")} *` } : { kind: "commands" },
    ];
  if (kind !== "read" && kind !== "write")
    return [{ kind: "mcp-tool", pattern: `mcp__${kind}__${scope ?? "*"}` }];
  if (!scope) return kind === "read" ? [UNKNOWN] : [];

  // A relative path matches in any folder.
  const path = scope.replace(/\/\*\*$/, "");
  const globs = path.startsWith("/") ? [path] : [join(cwd, path), join(cwd, "**", path)];
  return globs.map((glob) => ({ kind: kind === "read" ? "read" : "edit", glob }));
}
