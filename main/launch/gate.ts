import { loadFacts, QUOTA_RULES } from "#main/policy/facts.ts";
import { LAUNCH_OVERRIDE } from "#main/policy/stored-controls.ts";
import type { LaunchCommand } from "#main/providers/launch-syntax.ts";
import type { Provider } from "#main/providers/provider.ts";
import { PROVIDERS } from "#main/providers/providers.ts";
import { mayBeSignedIn } from "#main/quota/accounts/accounts.ts";
import { untilScanned } from "#main/quota/scanner/leases.ts";
import { scanElsewhere } from "#main/quota/scanner/scan-elsewhere.ts";
import { StoreError } from "#main/store/database.ts";
import type { Store } from "#main/store/store.ts";
import type { AccountId, AccountState } from "#shared/quota/account.ts";
import { asLaunchRule, isHandOver, targetOf } from "#shared/rules/actions.ts";
import { decideLaunch } from "#shared/rules/decide.ts";
import type { Decision, Facts, Launch } from "#shared/rules/decision.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import { namesAccount } from "./folders.ts";
import { inheritedFrom } from "./inherited.ts";
import type { LaunchRequest } from "./launch-request.ts";
import { learnLimits } from "./limits.ts";
import { type ResumedConversation, resumedProbe } from "./resumed.ts";
import { Route } from "./route.ts";
import type { RoutedCommand } from "./routed-command.ts";

const MAX_READING_AGE = 5 * MINUTE;
const A_PERSON_WAITS = 2 * SECOND;

/** Decides a launch, on fresh readings where they matter. */
export async function judgeLaunch(
  store: Store,
  request: LaunchRequest,
  start: RoutedCommand,
  typed: LaunchCommand & Pick<Launch, "folder">,
  resumed: ResumedConversation | null,
): Promise<{ decision: Decision; facts: Facts; route: Route }> {
  const { provider, invocation, origin, pin, noRules = false, needsRoom = false, task } = request;
  const { pins } = inheritedFrom(invocation.env);
  const providers = providersInPlay(store, provider);
  // With no one waiting, a scan's own time limit is the only one.
  const deadline = origin === "manual" ? Date.now() + A_PERSON_WAITS : Infinity;
  const refreshed = new Set<AccountId>();

  for (;;) {
    const revision = store.db.revision();
    const stored = factsForLaunch(store, providers);
    // For a command that resumes a conversation, a hand-over is one more launch rule.
    const rules = stored.rules.map((rule) =>
      resumed && isHandOver(rule) ? asLaunchRule(rule) : rule,
    );
    const facts = { ...stored, rules };
    const route = new Route(store, start, facts.accounts, task);
    const accountId = route.accountOn(provider.id);
    const launch: Launch = {
      ...typed,
      provider: provider.id,
      accountId,
      namesAccount: request.namesAccount ?? namesAccount(provider, invocation.env),
      origin,
      pinned: pin !== null || (accountId !== null && pins.includes(accountId)),
      skipsRules: noRules,
      needsRoom,
    };
    const decision = decideLaunch(
      launch,
      facts,
      resumed ? resumedProbe(store, route, start, resumed, facts.accounts) : route,
    );

    // A new reading can send the launch to another account, whose reading then matters too.
    const unasked = facts.accounts.filter(
      ({ id }) => decision.consulted.has(id) && !refreshed.has(id),
    );
    for (const { id } of unasked) refreshed.add(id);
    try {
      learnLimits(store, unasked, facts.accounts, start.invocation.cwd);
      await scanElsewhere(store, unasked, MAX_READING_AGE);
    } catch (error) {
      // A store that cannot be written can still be read, and a held reading is better than none.
      if (!(error instanceof StoreError)) throw error;
    }
    await Promise.all(
      unasked.map((account) => untilScanned(store, account, () => Date.now() < deadline)),
    );
    if (unasked.length === 0 || store.db.revision() === revision) return { decision, facts, route };
  }
}

/** An account that was never read and surely has no sign-in is signed out, not merely unread. */
export function factsForLaunch(store: Store, providers?: readonly Provider[]): Facts {
  const facts = loadFacts(store, providers);
  const presumed = (account: AccountState): AccountState =>
    account.reading || account.failure || mayBeSignedIn(account, store.env)
      ? account
      : { ...account, failure: { kind: "signed-out", message: "It has no sign-in." } };
  return { ...facts, accounts: facts.accounts.map(presumed) };
}

/** Looking for a CLI costs time, so a launch looks only at those that a rule could send it to. */
export function providersInPlay({ settings }: Store, own: Provider): Provider[] {
  const targets = settings.get(QUOTA_RULES).map(({ action }) => targetOf(action)?.provider);
  const ids = [own.id, settings.get(LAUNCH_OVERRIDE)?.provider, ...targets];
  return PROVIDERS.filter(({ id }) => ids.includes(id));
}
