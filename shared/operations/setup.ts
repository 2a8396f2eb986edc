import { z } from "zod";
import { Nothing, type OperationTable } from "./operation.ts";

const Shims = z.object({
  directory: z.string(),
  commands: z.array(z.string()).describe("The commands that have a shim."),
  onPath: z.boolean().describe("Whether the shims come first on this process's PATH."),
  pathLine: z.string().describe("What to add to the shell's start-up file."),
  shellFile: z.string().nullable().describe("That file, when the shell is one we know."),
  inShellFile: z.boolean(),
});

const Check = z.object({
  level: z.enum(["ok", "warning", "problem"]),
  subject: z.string(),
  message: z.string(),
});

export type ShimsStatus = z.output<typeof Shims>;
export type Check = z.output<typeof Check>;

export const setupOperations = {
  shims_status: {
    summary: "Whether plain agent commands pass through the rules.",
    input: Nothing,
    output: Shims,
    effect: "read",
    callers: ["window", "cli"],
  },
  shims_install: {
    summary:
      "Write a shim for each installed CLI. Edits the shell's start-up file only when asked.",
    input: z.strictObject({
      directory: z.string().min(1).optional(),
      editShellFile: z.boolean().default(false),
    }),
    output: Shims,
    effect: "write",
    callers: ["window", "cli"],
  },
  shims_uninstall: {
    summary: "Remove our shims, and the PATH line if we added it.",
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
} as const satisfies OperationTable;
