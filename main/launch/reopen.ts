import { QUOTA_RULES } from "#main/policy/facts.ts";
import { accountsOf, directoryNamedBy, directoryOf } from "#main/quota/accounts/accounts.ts";
import { isMadeByUs } from "#main/quota/accounts/shared-settings.ts";
import type { Store } from "#main/store/store.ts";
import { canonical } from "#main/system/files.ts";
import { targetOf } from "#shared/rules/actions.ts";
import type { RoutedCommand } from "./routed-command.ts";

/** A command that resumes a conversation opens it as it was last left, on whichever account. */
export function reopened(store: Store, command: RoutedCommand): RoutedCommand {
  const { provider, invocation } = command;
  if (!provider.launch.reopen || !provider.launch.resumes?.(invocation)) return command;

  // A directory of the user's own has nothing to do with the others, unless a rule sends work there.
  const changesAccount = store.settings
    .get(QUOTA_RULES)
    .filter(({ condition }) => condition.provider === provider.id)
    .some(({ action }) => targetOf(action)?.changesAccount);
  const here = directoryNamedBy(provider, invocation.env);
  const related = accountsOf(store, provider)
    .filter((account) => changesAccount || account.directory === null || isMadeByUs(store, account))
    .map((account) => directoryOf(account, invocation.env));
  const others = related.filter((directory) => canonical(directory) !== canonical(here));
  if (others.length === 0 || (!changesAccount && others.length === related.length)) return command;

  const args = provider.launch.reopen(invocation, here, others);
  return { ...command, invocation: { ...invocation, args } };
}
