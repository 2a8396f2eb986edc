import type { Feature, Services } from "#main/services.ts";
import type { batchOperations } from "#shared/operations/batches.ts";

export function batchFeature(_services: Services): Feature<typeof batchOperations> {
  return { handlers: {} };
}
