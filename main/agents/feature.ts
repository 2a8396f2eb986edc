import type { Feature, Services } from "#main/services.ts";
import type { agentOperations } from "#shared/operations/agents.ts";

export function agentFeature(_services: Services): Feature<typeof agentOperations> {
  return { handlers: {} };
}
