import type { OperationTable } from "./operation.ts";

export const phoneOperations = {} as const satisfies OperationTable;
