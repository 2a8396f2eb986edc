import type { Feature, Services } from "#main/services.ts";
import type { agentToolOperations } from "#shared/operations/agent-tools.ts";

export function agentToolFeature(_services: Services): Feature<typeof agentToolOperations> {
  return { handlers: {} };
}
