import { execFileSync, spawnSync } from "node:child_process";
import { median, range, uniqBy } from "es-toolkit";
import type { Sandbox } from "#e2e/support/sandbox.ts";

export interface Node {
  program: string;
  major: number;
}

/** The machine's own Node, which `npm run bench` names, and the one that the tools run on. */
export const NODES: Node[] = uniqBy(
  [process.argv[2] ?? process.execPath, process.execPath].map((program) => ({
    program,
    major: parseInt(execFileSync(program, ["-p", "process.versions.node"], { encoding: "utf8" })),
  })),
  ({ major }) => major,
);

/** Each one's median time in ms, over runs in turn. A first round fills the caches. */
export function timesOf(box: Sandbox, commands: string[][], runs: number): number[] {
  const [, ...rounds] = range(runs + 1).map(() => commands.map((argv) => timeOf(box, argv)));
  return commands.map((_, column) => median(rounds.map((round) => round[column]!)));
}

function timeOf({ env, project }: Sandbox, [program = "", ...args]: string[]): number {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, { env, cwd: project, encoding: "utf8" });
  if (status !== 0 || stderr) throw new Error(`${args.join(" ")} ended with ${status}: ${stderr}`);
  return performance.now() - start;
}

export function ratio(ms: number, bareMs: number, goal: number): string {
  const times = ms / bareMs;
  return `${times.toFixed(2)}× (${ms.toFixed(0)} ms), goal ${goal}×${times > goal ? " MISSED" : ""}`;
}

/** A line for each label, and a column for each Node. */
export function printTable(labels: string[], columns: string[][]): void {
  const rows = [
    ["", ...NODES.map(({ major }) => `Node ${major}`)],
    ...labels.map((label, row) => [label, ...columns.map((column) => column[row]!)]),
  ];
  for (const [label, ...cells] of rows)
    console.log(
      `    ${label!.padEnd(46)}${cells.map((cell) => cell.padEnd(36)).join("")}`.trimEnd(),
    );
}
