import { agentToolsStatus, register, unregister } from "#main/setup/mcp-registration.ts";
import type { Store } from "#main/store/store.ts";
import { agentToolOperations } from "#shared/operations/agent-tools.ts";
import { readSettings, replaceSettings } from "../agent-settings.ts";
import type { Feature } from "../feature.ts";

export function agentToolFeature(store: Store): Feature<typeof agentToolOperations> {
  return {
    operations: agentToolOperations,
    handlers: {
      settings_get: () => readSettings(store),
      settings_set: (wanted, caller) => replaceSettings(store, wanted, caller),
      agent_tools_status: () => agentToolsStatus(store),
      agent_tools_add: ({ accountId }, caller) => register(store, accountId, caller),
      agent_tools_remove: ({ accountId }, caller) => unregister(store, accountId, caller),
    },
  };
}
