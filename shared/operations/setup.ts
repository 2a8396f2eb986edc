import { z } from "zod";
import { Nothing, type OperationTable } from "./operation.ts";

const Shims = z.object({
  directory: z.string(),
  commands: z.array(z.string()).describe("The commands that have a shim."),
  onPath: z.boolean().describe("Whether the shims come first on this process's PATH."),
  pathLine: z.string().describe("What puts them first in a terminal that is already open."),
  editsUserPath: z.boolean().describe("Whether the user's PATH of Windows keeps them first."),
  startUpLine: z.string().nullable().describe("What keeps them first, in a shell that we know."),
  shellFiles: z.array(z.string()).describe("The start-up files that should end with that line."),
  inShellFile: z.boolean().describe("Whether they all have it."),
});

const Obstacle = z.object({
  kind: z
    .enum(["start-up-file", "alias", "not-on-path", "no-answer"])
    .describe("Installing with editShellFile mends start-up-file. The others say what to do."),
  message: z.string(),
});

const Report = Shims.extend({ obstacles: z.array(Obstacle) });

const Check = z.object({
  level: z.enum(["ok", "note", "warning", "problem"]).describe("A note needs nothing done."),
  subject: z.string(),
  message: z.string(),
  accountToReport: z.string().optional().describe("Its reply is worth a bug report."),
});

export type ShimsStatus = z.output<typeof Shims>;
export type ShimsReport = z.output<typeof Report>;
export type Obstacle = z.output<typeof Obstacle>;
export type Check = z.output<typeof Check>;

export const setupOperations = {
  shims_status: {
    summary: "Which commands have a shim.",
    input: Nothing,
    output: Shims,
    effect: "read",
    callers: ["window", "cli"],
  },
  shims_check: {
    summary: "Ask the user's own shell whether plain agent commands pass through the rules.",
    input: Nothing,
    output: Report,
    effect: "read",
    callers: ["window", "cli"],
  },
  shims_install: {
    summary:
      "Write a shim for each installed CLI. Edits the shell's start-up files only when asked.",
    input: z.strictObject({
      directory: z.string().min(1).optional(),
      editShellFile: z.boolean().default(false),
    }),
    output: Shims,
    effect: "write",
    callers: ["window", "cli"],
  },
  shims_uninstall: {
    summary: "Remove our shims, and the lines that we added to start-up files.",
    input: z.strictObject({ directory: z.string().min(1).optional() }),
    output: Shims,
    effect: "destructive",
    callers: ["window", "cli"],
  },
  doctor: {
    summary: "What is set up wrongly, and how to mend it.",
    input: Nothing,
    output: z.object({ checks: z.array(Check) }),
    effect: "read",
    callers: ["window", "cli"],
  },
  bug_report_save: {
    summary:
      "Write the providers' latest usage replies to a file, without tokens, names or addresses. Nothing is sent.",
    input: z.strictObject({ file: z.string().min(1), accountId: z.string().optional() }),
    output: z.object({ file: z.string() }),
    effect: "write",
    callers: ["window", "cli"],
  },
} as const satisfies OperationTable;
