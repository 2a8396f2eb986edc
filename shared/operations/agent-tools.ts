import type { OperationTable } from "./operation.ts";

export const agentToolOperations = {} as const satisfies OperationTable;
