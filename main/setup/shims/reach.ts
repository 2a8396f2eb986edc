import { delimiter, join } from "node:path";
import { uniqBy } from "es-toolkit";
import { PROVIDERS } from "#main/providers/providers.ts";
import type { Store } from "#main/store/store.ts";
import { canonical } from "#main/system/files.ts";
import { foldersOnPath } from "#main/system/find-program.ts";
import type { Obstacle, ShimsReport } from "#shared/operations/setup.ts";
import { SECOND } from "#shared/time.ts";
import { askShell, SHELL_TIME_LIMIT, type ShellAnswer, type ShellMode } from "./ask-shell.ts";
import { definesCommand, leadsToShim } from "./definitions.ts";
import { endsWithLine, hasLine, linesOf } from "./shell-file.ts";
import { programAheadOfShim, shimFolder, shimFolders, shimsStatus } from "./shims.ts";
import { oldPathLines, startUpOf, usualStartUpFiles } from "./start-up.ts";
import { fishFolder, type ShellKind, shellOf } from "./user-shell.ts";
import { windowsObstacles } from "./windows/reach.ts";

const TERMINAL = { isLogin: false, isInteractive: true, name: "a new terminal" };
const LOGIN = { isLogin: true, isInteractive: true, name: "tmux or a login shell" };
const SCRIPT = { isLogin: true, isInteractive: false, name: "a script's login shell" };
const COMMANDS = PROVIDERS.map(({ command }) => command);

/** Asks the user's own shell, in each way that it is started, whether commands reach their shims. */
export async function checkShims(store: Store): Promise<ShimsReport> {
  const shell = shellOf(store.env);
  const shims = shimsStatus(store);
  const { commands, onPath, directory, pathLine } = shims;
  if (commands.length > 0 && shims.editsUserPath)
    return { ...shims, obstacles: await windowsObstacles(store, shims) };

  const notFirst: Obstacle = {
    kind: "not-on-path",
    message: `${directory} is not first on PATH. Put it there with: ${pathLine}`,
  };
  const obstacles: Obstacle[] = [];
  if (commands.length > 0 && shell) obstacles.push(...(await obstaclesIn(shell, store)));
  else if (commands.length > 0 && !onPath) obstacles.push(notFirst);
  // Read anew: the shell's hook may just have added a shim.
  return { ...shimsStatus(store), obstacles };
}

async function obstaclesIn(shell: ShellKind, store: Store): Promise<Obstacle[]> {
  const directory = shimFolder(store);
  // A new terminal does not inherit what this one has put on PATH.
  const others = foldersOnPath(store.env).filter((it) => canonical(it) !== canonical(directory));
  const env = { ...store.env, PATH: others.join(delimiter) };
  const modes = shell === "sh" ? [LOGIN] : [TERMINAL, LOGIN, SCRIPT];
  const answers = await Promise.all(modes.map((mode) => askShell(shell, mode, COMMANDS, env)));

  const { commands } = shimsStatus(store);
  const found = modes.flatMap((mode, index) => {
    const answer = answers[index];
    if (!answer) return [noAnswer(shell, mode.name)];
    return [
      ...pathObstacles(store, mode, answer, commands),
      ...commands.flatMap((command) => definitionObstacles(store, command, answer)),
    ];
  });
  const old = oldPathLines(store, shimFolders(store)).map(({ file }): Obstacle => ({
    kind: "start-up-file",
    message: `${file} has the line of an earlier Spillway, which a later change of PATH undoes.`,
  }));
  // Each way of starting tends to meet the same obstacle, and one step mends all of a kind.
  return uniqBy([...old, ...found], ({ kind, message }) => (kind === "alias" ? message : kind));
}

function noAnswer(shell: ShellKind, place: string): Obstacle {
  return {
    kind: "no-answer",
    message: `Started as for ${place}, ${shell} ended early or took over ${SHELL_TIME_LIMIT / SECOND} seconds, so it could not be checked. Look in its start-up files for a command that waits, or an \`exec\`.`,
  };
}

function pathObstacles(
  store: Store,
  { name, isLogin }: ShellMode & { name: string },
  { path }: ShellAnswer,
  shimmed: string[],
): Obstacle[] {
  const [missed] = COMMANDS.flatMap((command) => {
    const program = programAheadOfShim({ PATH: path }, command, shimFolder(store));
    if (program === null || (program === undefined && !shimmed.includes(command))) return [];
    return `In ${name}, \`${command}\` ${program ? `starts ${program} without the rules` : "is not found"}`;
  });
  const startUp = startUpOf(store);
  if (!missed || !startUp) return [];

  const { line, files } = startUp;
  const read = isLogin ? files.toReversed() : files.slice(0, 1);
  const lacking = read.find((file) => !hasLine(file, line));
  const undoing = read.find((file) => !endsWithLine(file, line));
  const cause = lacking
    ? `${lacking} does not load the shims`
    : undoing && `${undoing} changes PATH after Spillway's line`;
  if (cause) return [{ kind: "start-up-file", message: `${missed}: ${cause}.` }];
  return [
    {
      kind: "not-on-path",
      message: `${missed}: Spillway's line in ${read[0]} takes no effect. Move it above any \`return\` or \`exec\` there.`,
    },
  ];
}

function definitionObstacles(store: Store, command: string, answer: ShellAnswer): Obstacle[] {
  const definition = answer.definitions[command];
  if (!definition || leadsToShim(definition, command, shimFolder(store))) return [];

  const files = [
    ...(startUpOf(store)?.files ?? []),
    join(fishFolder(store.env), "functions", `${command}.fish`),
    ...usualStartUpFiles(store),
  ];
  const [place = "in a file that your shell loads"] = files.flatMap((file) => {
    const index = linesOf(file).findLastIndex((line) => definesCommand(line, command));
    return index === -1 ? [] : `on line ${index + 1} of ${file}`;
  });
  const what = /^(alias )?[\w-]+=|--description 'alias /m.test(definition) ? "alias" : "function";
  return [
    {
      kind: "alias",
      message: `The ${what} \`${command}\`, ${place}, skips the rules. Delete it, or have it call \`command ${command}\` in place of a path.`,
    },
  ];
}
