import { dirname, join, resolve } from "node:path";
import { attempt } from "es-toolkit";
import JSON5 from "json5";
import { expandHome, homeOf } from "#main/system/environment.ts";
import { canonical, projectFolders } from "#main/system/files.ts";
import {
  type Ban,
  hasSkills,
  type Note,
  notesIn,
  notesText,
  present,
  type Restriction,
  type Customizations,
  UNKNOWN,
  wholeFiles,
} from "../customizations.ts";
import { cameWith } from "../guard-hook.ts";
import { guardsIn } from "../hooks.ts";
import type { Invocation, Rewrite } from "../launch-syntax.ts";
import { jsonSettings, listIn, nameIn, tomlSettings } from "../settings-files.ts";
import { overrides, parse, tomlValue, withOverride } from "./arguments.ts";
import {
  type CodexConfig,
  configInForce,
  directoryIn,
  restrictingRules,
  workingFolder,
} from "./config.ts";
import { bansGivenTo } from "./restrict.ts";

export function customizations(invocation: Invocation, directory: string): Customizations {
  const { line } = parse(invocation);
  const config = configInForce(line, invocation.cwd, directory);
  const cwd = workingFolder(line, invocation.cwd);
  const folders = projectFolders(cwd).toReversed();
  const layers = [...new Set([directory, ...folders.map((folder) => join(folder, ".codex"))])];
  const configFile = join(directory, "config.toml");
  const hookFiles = layers.flatMap((layer) => [
    jsonSettings<CodexConfig>(join(layer, "hooks.json")),
    tomlSettings<CodexConfig>(join(layer, "config.toml")),
  ]);
  // Codex runs a hook only once the user has trusted it.
  const trusted = Object.entries(config.hooks?.state ?? {}).flatMap(([key, state]) =>
    state?.enabled === false ? [] : key,
  );
  const guards = hookFiles
    .filter(({ file }) =>
      trusted.some((key) =>
        [file, canonical(file)].some((path) => key.startsWith(`${path}:pre_tool_use:`)),
      ),
    )
    .flatMap(({ file, settings }) => {
      const found = guardsIn(settings?.hooks?.PreToolUse, file, folders[0] ?? cwd);
      // A project's hook may have changed since it was trusted, which only Codex can tell.
      return dirname(file) === directory
        ? found
        : found.map((guard) => ({ ...guard, bans: [UNKNOWN] }));
    });

  const names = [
    "AGENTS.override.md",
    "AGENTS.md",
    ...listIn(config.project_doc_fallback_filenames),
  ];
  const instructions = nameIn(config.developer_instructions);
  const isAnyOn = (table: CodexConfig["plugins"] = {}): boolean =>
    Object.values(table).some((entry) => entry?.enabled !== false);
  const skillFolders = [
    ...layers,
    ...[homeOf(invocation.env), ...folders].map((folder) => join(folder, ".agents")),
  ];

  return {
    restrictions: [
      ...cameWith(bansGivenTo(invocation)),
      ...(line.has("--ignore-rules") ? [] : layers.flatMap(restrictingRules).flatMap(commandRules)),
      ...(line.has("--sandbox", "--yolo") || overrides(line).default_permissions
        ? []
        : profileRules(config, configFile, { ...invocation, cwd })),
      ...(config.web_search === "disabled"
        ? [{ name: "web_search", file: configFile, bans: [{ kind: "web" as const }] }]
        : []),
      ...guards,
    ],
    notes: [
      ...(instructions ? [{ file: null, text: instructions }] : []),
      ...[directory, ...folders].flatMap((folder) =>
        notesIn(names.map((name) => join(folder, name))).slice(0, 1),
      ),
    ],
    extras: present({
      "MCP servers": isAnyOn(config.mcp_servers),
      skills: hasSkills(...skillFolders),
      plugins: isAnyOn(config.plugins),
      hooks: trusted.some((key) => !key.includes(":pre_tool_use:")),
    }),
  };
}

export function withNotes(invocation: Invocation, notes: readonly Note[]): Rewrite {
  const { args, cwd, env } = invocation;
  const own = nameIn(
    configInForce(parse(invocation).line, cwd, directoryIn(env)).developer_instructions,
  );
  const text = notesText([...(own ? [{ file: null, text: own }] : []), ...notes]);
  return { args: withOverride(args, "developer_instructions", tomlValue(text)) };
}

/** A `.rules` file is a program. Plain calls of `prefix_rule` are read, and all else is unknown. */
function commandRules({ file, text }: { file: string; text: string }): Restriction[] {
  const [before = "", ...calls] = text.replaceAll(/^\s*#.*/gm, "").split(/^prefix_rule\(/m);
  const restrictions = calls
    .filter((call) => /forbidden|prompt/.test(call))
    .map((call): Restriction | null => {
      const list = /\bpattern\s*=\s*(\[(?:[^[\]]|\[[^[\]]*\])*\])/.exec(call)?.[1] ?? "";
      const [, words] = attempt(() => JSON5.parse<(string | string[])[]>(list));
      if (!words || call.match(/forbidden["']|prompt["']/g)?.length !== 1) return null;
      const prefixes = words.reduce<string[]>(
        (starts, word) =>
          starts.flatMap((start) => [word].flat().map((each) => `${start}${each} `)),
        [""],
      );
      const bans = prefixes.map((prefix): Ban => ({ kind: "command", pattern: `${prefix}*` }));
      return { name: `the rule on \`${prefixes[0]?.trim()}\``, file, bans };
    });
  const isUnderstood = !/forbidden|prompt/.test(before) && !restrictions.includes(null);
  return [
    ...restrictions.filter((each) => each !== null),
    ...(isUnderstood ? [] : wholeFiles([file])),
  ];
}

function profileRules(config: CodexConfig, file: string, { cwd, env }: Invocation): Restriction[] {
  const profile = config.permissions?.[config.default_permissions ?? ""];
  if (!profile) return [];

  const entries = Object.entries(profile.filesystem ?? {}).flatMap(([key, value]) => {
    const start = /^:(workspace|project)_roots$/.test(key) ? cwd : expandHome(key, env);
    const beneath = typeof value === "object" ? Object.entries(value) : [[".", value] as const];
    return beneath.map(([path, access]) => ({
      access,
      path: start.startsWith(":") ? null : resolve(cwd, start, path),
    }));
  });
  const bans = entries.flatMap(({ path, access }): Ban[] => {
    if (access === "deny" || access === "none")
      return [path ? { kind: "read", glob: path } : UNKNOWN];
    return access === "read" && path?.startsWith(cwd) ? [{ kind: "edit", glob: path }] : [];
  });
  // Any other base decides what may be read at all, or inherits rules that are not seen here.
  if (!profile.extends?.startsWith(":")) bans.push(UNKNOWN);
  return [{ name: `the permissions "${config.default_permissions}"`, file, bans }];
}
