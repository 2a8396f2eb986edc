import { z } from "zod";

export type Caller = "window" | "cli" | "mcp" | "phone";

export interface Operation {
  summary: string;
  input: z.ZodType;
  output: z.ZodType;
  effect: "read" | "write" | "destructive";
  callers: readonly Caller[];
}

export type OperationTable = Record<string, Operation>;

export type Handlers<Table extends OperationTable> = {
  [Name in keyof Table]: (
    input: z.output<Table[Name]["input"]>,
    caller: Caller,
  ) => z.output<Table[Name]["output"]> | Promise<z.output<Table[Name]["output"]>>;
};

export const Nothing = z.strictObject({});
export const Instant = z.iso.datetime();
