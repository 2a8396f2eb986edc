import { RunningAgents } from "#main/launch/running-agents.ts";
import { loadFacts } from "#main/policy/facts.ts";
import { providerOf } from "#main/providers/providers.ts";
import { askToMove, watchedAgent } from "#main/sessions/move-requests.ts";
import { listingOf } from "#main/sessions/placement.ts";
import type { Store } from "#main/store/store.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { runningOperations } from "#shared/operations/running.ts";
import type { Feature } from "../feature.ts";

export function runningFeature(store: Store): Feature<typeof runningOperations> {
  const running = new RunningAgents(store.db);
  return {
    operations: runningOperations,
    handlers: {
      running_list() {
        const facts = loadFacts(store);
        return { agents: running.list().map((agent) => listingOf(agent, facts, store.env)) };
      },

      running_move({ pid, accountId }) {
        const { provider } = watchedAgent(store, pid);
        const asItIs = { model: null, effort: null, acceptTargetSettings: false };
        return askToMove(store, pid, { provider, accountId, ...asItIs });
      },

      running_hand_over({ pid, provider, ...wish }, caller) {
        if (wish.acceptTargetSettings && caller === "mcp")
          throw new OperationError(
            "forbidden",
            "Only the user can agree to leave restrictions behind.",
          );

        const target = providerOf(provider);
        if (target.id === watchedAgent(store, pid).provider)
          throw new OperationError("conflict", `This conversation is ${target.name}'s already.`);
        return askToMove(store, pid, { ...wish, provider: target.id });
      },

      running_stay({ pid }) {
        running.update(watchedAgent(store, pid).pid, { request: null });
        return {};
      },
    },
  };
}
