import { PROVIDERS } from "#main/providers/providers.ts";
import { accountById, directoryOf, environmentFor } from "#main/quota/accounts/accounts.ts";
import type { Store } from "#main/store/store.ts";
import { without } from "#main/system/environment.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { Account } from "#shared/quota/account.ts";
import { withoutKeys } from "./keys.ts";
import type { LaunchRequest, MoveRequest } from "./launch-request.ts";
import { commandOf, rewritten, type RoutedCommand } from "./routed-command.ts";
import { HANDOFF_VARIABLE } from "./shim-loop-guard.ts";

/** The command before any rule: on its pinned account, and without the keys that it may not use. */
export function startingPoint(
  store: Store,
  { provider, invocation, pin, refusesKeys }: LaunchRequest,
): { command: RoutedCommand; pinned: Account | null } {
  const pinned = pin === null ? null : accountById(store, pin);
  if (pinned && pinned.provider !== provider.id)
    throw new OperationError("invalid", `"${pin}" is not an account of ${provider.name}.`);

  let { env } = invocation;
  // Every provider's keys go, since the agent may start another CLI itself.
  for (const each of refusesKeys ? PROVIDERS : []) env = withoutKeys(each, { ...invocation, env });
  if (pinned) env = environmentFor(pinned, env);
  return { command: commandOf(provider, { ...invocation, env }), pinned };
}

/** The command that goes on with a running agent's conversation on another account. */
export function moved({ provider, invocation }: LaunchRequest, move: MoveRequest): RoutedCommand {
  const {
    cwd = invocation.cwd,
    promptToType = null,
    ...rewrite
  } = move.resumeIn(directoryOf(move.to, invocation.env));
  // The note of its first start would make this one look like a launch that has come back.
  const env = environmentFor(move.to, without(rewrite.env ?? invocation.env, [HANDOFF_VARIABLE]));
  const command = { ...commandOf(provider, { ...invocation, cwd }), promptToType };
  return rewritten(command, { ...rewrite, env });
}
