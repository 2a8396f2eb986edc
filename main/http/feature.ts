import type { Feature, Services } from "#main/services.ts";
import type { phoneOperations } from "#shared/operations/phone.ts";

export function phoneFeature(_services: Services): Feature<typeof phoneOperations> {
  return { handlers: {} };
}
