import type { OperationTable } from "./operation.ts";

export const agentOperations = {} as const satisfies OperationTable;
