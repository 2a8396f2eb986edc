import type { Feature, Services } from "#main/services.ts";
import type { agentToolOperations } from "#shared/operations/agent-tools.ts";
import { agentToolsStatus, register, unregister } from "./registration.ts";
import { readSettings, replaceSettings } from "./settings.ts";

export function agentToolFeature(store: Services): Feature<typeof agentToolOperations> {
  return {
    handlers: {
      settings_get: () => readSettings(store),
      settings_set: (wanted, caller) => replaceSettings(store, wanted, caller),
      agent_tools_status: () => agentToolsStatus(store),
      agent_tools_add: ({ accountId }, caller) => register(store, accountId, caller),
      agent_tools_remove: ({ accountId }, caller) => unregister(store, accountId, caller),
    },
  };
}
