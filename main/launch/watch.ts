import { system } from "#main/system/this-system.ts";
import type { AccountId } from "#shared/quota/account.ts";
import { fullest } from "#shared/quota/gauge.ts";
import { liveGauges } from "#shared/quota/reading.ts";
import type { Decision, Facts, Launch } from "#shared/rules/decision.ts";
import { moveRulesFor } from "#shared/rules/move.ts";
import type { LaunchRequest } from "./launch-request.ts";
import type { RoutedCommand } from "./routed-command.ts";

/** A launch that has passed the gate, and is run where it can be moved. */
export type MovableLaunch = Pick<Launch, "provider" | "model" | "effort" | "origin"> & {
  accountId: AccountId;
};

/** Why a process of ours stays with an agent: to move it, to resume it after a limit, or to read its gauges if it fails. */
export type Watch =
  | { kind: "moves"; launch: MovableLaunch }
  | { kind: "limits"; launch: MovableLaunch }
  | { kind: "failure"; accountId: AccountId };

/** To spend more than the other half, a run takes so long that its account is read again anyway. */
const NEAR_A_LIMIT = 50;

/** How this launch must be watched, and its command as it must then start. */
export function watchFor(
  { watcher, origin }: LaunchRequest,
  command: RoutedCommand,
  { place, exemption }: Pick<Decision, "place" | "exemption">,
  facts: Facts,
): { watch: Watch | null; command: RoutedCommand } {
  const account = facts.accounts.find(({ id }) => id === place.accountId);
  if (!watcher || !account) return { watch: null, command };

  const { provider, invocation } = command;
  const hasMoveRule = moveRulesFor(provider.id, facts.rules).length > 0;
  const mayMove = exemption !== "pinned" && (hasMoveRule || watcher === "terminal-before-any-rule");
  const launch = { ...place, accountId: account.id, origin };
  const args = mayMove && isInTerminal(command) ? provider.launch.movable?.(invocation) : null;
  if (args) {
    const movable = { ...command, invocation: { ...invocation, args } };
    return { watch: { kind: "moves", launch }, command: movable };
  }
  if (mayMove && hasMoveRule && provider.loadHeadless)
    return { watch: { kind: "limits", launch }, command };

  const isNearLimit =
    (fullest(liveGauges(account, facts.now))?.usedPercent ?? 0) >= NEAR_A_LIMIT &&
    facts.rules.some(({ enabled, condition }) => enabled && condition.provider === provider.id);
  // Any rule may send work to an account that shows no level, and only a failure tells that it is spent.
  const isUnmeasured = account.reading?.unmeasured && facts.rules.some(({ enabled }) => enabled);
  const mayHitLimitUnseen =
    (isNearLimit || isUnmeasured) && !provider.limitTraces?.areLeftBy(invocation);
  return { watch: mayHitLimitUnseen ? { kind: "failure", accountId: account.id } : null, command };
}

function isInTerminal({ invocation: { terminal } }: RoutedCommand): boolean {
  return system.isPosix && terminal.stdin && terminal.stdout && process.stderr.isTTY;
}
