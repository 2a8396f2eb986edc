import { join } from "node:path";
import { entriesOf, projectFolders, statOf } from "#main/system/files.ts";
import {
  type Customizations,
  hasSkills,
  namesOf,
  type Note,
  notesIn,
  notesText,
  present,
  type Restriction,
  wholeFiles,
} from "../customizations.ts";
import { cameWith } from "../guard-hook.ts";
import { guardsIn, type HookGroup } from "../hooks.ts";
import { launchFiles } from "../launch-files.ts";
import type { Invocation, Rewrite } from "../launch-syntax.ts";
import { jsonSettings, listIn, restricting } from "../settings-files.ts";
import { parse, rulesIn, workingFolder } from "./arguments.ts";
import {
  fixedRestrictions,
  hookFiles,
  isTrusted,
  projectRoot,
  serversIn,
  settingsFiles,
} from "./config.ts";
import { bansOfGuard, bansOfRule } from "./restrict.ts";

const NOTE_FILES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"];
const NOTES_VARIABLE = "COPILOT_CUSTOM_INSTRUCTIONS_DIRS";
const NOTES_ENDING = ".instructions.md";

export function customizations(invocation: Invocation, directory: string): Customizations {
  const line = parse(invocation);
  const cwd = workingFolder(line, invocation.cwd);
  const github = join(projectRoot(cwd), ".github");
  const files = [...settingsFiles(directory, cwd), ...[directory, github].flatMap(hookFiles)];
  const offTheWeb = (name: string, file: string | null, urls: readonly string[]): Restriction[] =>
    urls.length > 0 ? [{ name, file, bans: [{ kind: "web" }] }] : [];

  return {
    restrictions: [
      ...cameWith(bansOfGuard(invocation)),
      ...rulesIn(line, "--deny-tool").map((rule) => ({
        name: rule,
        file: null,
        bans: bansOfRule(rule, cwd),
      })),
      ...offTheWeb("--deny-url", null, line.values("--deny-url")),
      ...files.flatMap(({ file, settings }) =>
        offTheWeb("deniedUrls", file, listIn(settings?.deniedUrls)),
      ),
      ...wholeFiles(restricting(files, (settings) => fixedRestrictions(settings).length)),
      ...(isTrusted(directory, cwd) ? claudesGuards(projectRoot(cwd)) : []),
    ],
    notes: line.has("--no-custom-instructions") ? [] : notesFor(invocation, directory, cwd),
    extras: present({
      "MCP servers": serversIn(directory).length > 0 || line.has("--additional-mcp-config"),
      skills: hasSkills(directory, github),
      "instructions by path": statOf(join(github, "instructions")),
    }),
  };
}

/** It runs the hooks in a project's settings for Claude, though it heeds no rule there. */
function claudesGuards(root: string): Restriction[] {
  return ["settings.json", "settings.local.json"].flatMap((name) => {
    type Hooks = { hooks: { PreToolUse?: HookGroup[] } };
    const { file, settings } = jsonSettings<Hooks>(join(root, ".claude", name));
    return guardsIn(settings?.hooks?.PreToolUse, file, root);
  });
}

function notesFor({ env }: Invocation, directory: string, cwd: string): Note[] {
  const folders = [join(directory, "instructions"), ...(env[NOTES_VARIABLE]?.split(",") ?? [])];
  return notesIn([
    join(directory, "copilot-instructions.md"),
    ...folders.flatMap((folder) =>
      entriesOf(folder).flatMap((name) => (name.endsWith(NOTES_ENDING) ? join(folder, name) : [])),
    ),
    ...projectFolders(cwd)
      .toReversed()
      .flatMap((folder) => NOTE_FILES.map((name) => join(folder, name))),
  ]);
}

/** No flag takes notes, but a variable names further folders of them. */
export function withNotes({ args, env }: Invocation, notes: readonly Note[]): Rewrite {
  const files = { [`notes${NOTES_ENDING}`]: notesText(notes) };
  const { folder, prepare } = launchFiles(env, "notes", files);
  if (folder.includes(",")) return { args, losses: namesOf(notes) };

  const folders = [env[NOTES_VARIABLE], folder].filter(Boolean).join(",");
  return { args, env: { ...env, [NOTES_VARIABLE]: folders }, prepare };
}
