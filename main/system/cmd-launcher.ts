// On Windows a package manager puts a `.cmd` file on PATH for each program. cmd would read the
// arguments on their way through it: it expands %NAME%, stops at a line break, and takes 8,191
// characters. So we read the launcher, and start what it would start.
import { delimiter, dirname, join } from "node:path";
import type { Env } from "./environment.ts";
import { readText, statOf } from "./files.ts";
import { foldersOnPath } from "./find-program.ts";

export interface Start {
  program: string;
  args: readonly string[];
  env: Env;
}

const HERE = String.raw`(?:%dp0%|%~dp0)\\?`;
const NODE = String.raw`node|"%_prog%"|"${HERE}node\.exe"`;
const STARTS = new RegExp(
  String.raw`^(?:endlocal & goto .* & )?(?:(?<node>${NODE}) +(?<flags>(?:-[\w=.-]+ +)*))?"${HERE}(?<target>[^"%]+)" +%\*$`,
  "i",
);
const SETS_NODE_PATH = /^set "node_path=([^"%]*)"$/i;
/** The other lines that npm, pnpm and Yarn write. A file with any more is the user's own wrapper. */
const USUAL = new RegExp(
  `^(${[
    String.raw`|echo off|setlocal|endlocal|exit /b( %errorlevel%)?|\)( else \()?`,
    String.raw`goto start|:start|(call )?:find_dp0|set dp0=%~dp0`,
    String.raw`if exist "${HERE}node\.exe" \(|set "_prog=(${HERE}node\.exe|node)"`,
    String.raw`set pathext=%pathext:;\.js;=;%|if not defined node_path \(|set "node_path=.*"`,
  ].join("|")})$`,
  "i",
);
/** Yarn's launcher calls a second one. */
const MAX_LAUNCHERS = 3;

export function goesThroughCmd(program: string): boolean {
  return /\.(cmd|bat)$/i.test(program);
}

/** The same start with no cmd in between, or the given one if that cannot be had. */
export function pastLauncher(start: Start): Start {
  let next: Start | null = start;
  for (let count = 0; count < MAX_LAUNCHERS && next && goesThroughCmd(next.program); count++)
    next = startedBy(next);
  return next && !goesThroughCmd(next.program) ? next : start;
}

function startedBy({ program, args, env }: Start): Start | null {
  const lines = (readText(program) ?? "").split("\n").map((line) => line.trim().replace(/^@/, ""));
  const starts = lines.filter((line) => !USUAL.test(line)).map((line) => STARTS.exec(line)?.groups);
  const { node, flags = "", target } = starts[0] ?? {};
  if (!target || starts.some((other) => other?.target !== target)) return null;

  const folder = dirname(program);
  const file = join(folder, ...target.split("\\"));
  if (!node) return /\.(exe|cmd)$/i.test(file) ? { program: file, args, env } : null;

  const runtime = [folder, ...foldersOnPath(env)].map((it) => join(it, "node.exe")).find(statOf);
  if (!runtime) return null;
  const modules = lines.flatMap((line) => SETS_NODE_PATH.exec(line)?.[1] ?? []);
  const NODE_PATH = [...modules, env.NODE_PATH].filter(Boolean).join(delimiter);
  return {
    program: runtime,
    args: [...flags.split(" ").filter(Boolean), file, ...args],
    env: NODE_PATH ? { ...env, NODE_PATH } : env,
  };
}
