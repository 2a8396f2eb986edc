import type { OperationTable } from "./operation.ts";

export const batchOperations = {} as const satisfies OperationTable;
