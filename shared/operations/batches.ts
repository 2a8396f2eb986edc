import { ledgerOperations } from "./ledger.ts";
import type { OperationTable } from "./operation.ts";

export const batchOperations = { ...ledgerOperations } as const satisfies OperationTable;
