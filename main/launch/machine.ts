import { memoize } from "es-toolkit";
import { triggerTrouble } from "#main/policy/trigger-checks.ts";
import { accountsFor, FOLDER_ACCOUNTS } from "#main/projects/folder-accounts.ts";
import type { Invocation } from "#main/providers/launch-syntax.ts";
import { providerOf } from "#main/providers/providers.ts";
import { directoryNamedBy, environmentFor } from "#main/quota/accounts/accounts.ts";
import type { Store } from "#main/store/store.ts";
import { homeOf } from "#main/system/environment.ts";
import type { AccountState } from "#shared/quota/account.ts";
import { targetOf } from "#shared/rules/actions.ts";
import type { Launch, LaunchProbe, Obstacle, Step } from "#shared/rules/decision.ts";
import type { Machine } from "#shared/rules/effect.ts";
import { listedFor } from "#shared/rules/folder.ts";
import { listedPlacesOf, namesAccount } from "./folders.ts";
import { Route } from "./route.ts";
import { commandOf } from "./routed-command.ts";

/** This machine as a launch in `cwd` would meet it. Each file is read for one question only once. */
export function machineOf(
  store: Store,
  accounts: readonly AccountState[],
  cwd = homeOf(store.env),
): Machine {
  const bare: Invocation = {
    args: [],
    env: store.env,
    cwd,
    terminal: { stdin: true, stdout: true },
  };
  const routeOf = (provider: string, invocation: Invocation): Route =>
    new Route(store, commandOf(providerOf(provider), invocation), accounts);

  const plainLaunch = memoize((id: string): Launch => {
    const provider = providerOf(id);
    const typed = provider.launch.read(bare, directoryNamedBy(provider, bare.env));
    const lists = store.settings.get(FOLDER_ACCOUNTS);
    const folder = accountsFor(lists, listedPlacesOf(lists, { provider, invocation: bare }));
    const own = routeOf(id, bare).accountOn(id);
    const listed = folder ? listedFor(folder, id, { accounts }) : [];
    const keepsOwn = own !== null && namesAccount(provider, bare.env) && listed.includes(own);
    const accountId = keepsOwn ? own : (listed[0] ?? own);
    const unknown = { model: null, effort: null, ownSignIn: null };
    return {
      ...unknown,
      ...typed,
      provider: id,
      accountId,
      folder,
      namesAccount: true,
      origin: "manual",
      pinned: false,
    };
  });

  const probeOn = memoize(
    ({ provider, accountId }: Launch): LaunchProbe => {
      const account = accounts.find(({ id }) => id === accountId);
      const env = account ? environmentFor(account, bare.env) : bare.env;
      const route = routeOf(provider, { ...bare, env });
      const obstacles = new Map<string, Obstacle | null>();
      return {
        accountOn: memoize((id: string) => route.accountOn(id)),
        obstacleOn(steps) {
          const key = JSON.stringify(steps.map(termsOf));
          if (!obstacles.has(key)) obstacles.set(key, route.obstacleOn(steps));
          return obstacles.get(key) ?? null;
        },
      };
    },
    { getCacheKey: ({ provider, accountId }) => `${provider} ${accountId}` },
  );

  return { plainLaunch, probeFor: probeOn, triggerTrouble: (rule) => triggerTrouble(store, rule) };
}

/** All that decides whether a command can take a step. Only an obstacle between CLIs names its rule. */
function termsOf({ from, to, rule }: Step): unknown[] {
  const crosses = to.provider !== from.provider;
  return [from, to, rule && (crosses ? [rule.id, rule.action] : targetOf(rule.action)?.allowPaid)];
}
