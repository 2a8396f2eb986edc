import { ledgerHandlers } from "#main/ledger/handlers.ts";
import type { Feature, Services } from "#main/services.ts";
import type { batchOperations } from "#shared/operations/batches.ts";

export function batchFeature(services: Services): Feature<typeof batchOperations> {
  return { handlers: ledgerHandlers(services) };
}
