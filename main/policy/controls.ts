import type { z } from "zod";
import { survey } from "#main/quota/accounts/survey.ts";
import type { Store } from "#main/store/store.ts";
import { invalidInput } from "#shared/operations/errors.ts";
import type { LaunchControls, launchOperations } from "#shared/operations/launches.ts";
import type { AccountState } from "#shared/quota/account.ts";
import { nextReset } from "#shared/quota/levels.ts";
import { type Catalog, providerIn } from "#shared/quota/provider.ts";
import { liveGauges } from "#shared/quota/reading.ts";
import { providerName } from "#shared/quota/words.ts";
import { isPaused, standingOverride } from "#shared/rules/decide.ts";
import { placeWords } from "#shared/rules/decision-words.ts";
import type { Override } from "#shared/rules/decision.ts";
import { accountsLeft } from "#shared/rules/override.ts";
import { accountProblems, effortProblems, unknown } from "#shared/rules/rule-problems.ts";
import { MINUTE, toIso } from "#shared/time.ts";
import { loadFacts } from "./facts.ts";
import { storeOverride } from "./stored-controls.ts";

type Wanted = z.output<typeof launchOperations.launch_override_set.input>;

export function launchControls(store: Store): LaunchControls {
  const facts = loadFacts(store);
  const override = standingOverride(facts);
  const which = override?.everyProvider
    ? "New"
    : `New ${providerName(facts.providers, override?.provider ?? "")}`;
  return {
    override: override && {
      ...override,
      until: toIso(override.until),
      text: `${which} launches use ${placeWords(override, facts.providers)}`,
      problem: problemOf(override, facts.providers),
    },
    pausedUntil: isPaused(facts) ? toIso(facts.pausedUntil) : null,
  };
}

function problemOf({ provider, accountId }: Override, catalog: Catalog): string | null {
  const target = providerIn(catalog, provider);
  if (!target?.accounts.length)
    return `${providerName(catalog, provider)} is not installed, or is switched off`;
  return [...accountProblems("", accountId, target)][0]?.message ?? null;
}

export function setOverride(store: Store, { lasts, ...place }: Wanted): void {
  const { providers, accounts } = survey(store);
  const target = providerIn(providers, place.provider);
  if (!target) throw invalidInput([unknown("provider", place.provider, "a provider", providers)]);

  const problems = [
    ...accountProblems("accountId", place.accountId, target),
    ...effortProblems("effort", place.effort, target),
  ];
  if (!place.everyProvider && !(place.accountId ?? place.model ?? place.effort)) {
    problems.push({ field: "model", message: "choose an account, a model or an effort" });
  }
  if (problems.length > 0) throw invalidInput(problems);

  const now = Date.now();
  if (typeof lasts === "object" && "minutes" in lasts) {
    const length = Math.round(lasts.minutes * MINUTE);
    storeOverride(store, { ...place, until: now + length }, length);
  } else
    storeOverride(store, { ...place, until: endOf(lasts, accountsLeft(place, accounts), now) });
}

function endOf(
  lasts: Exclude<Wanted["lasts"], { minutes: number }>,
  accounts: readonly AccountState[],
  now: number,
): number | null {
  if (lasts === "until-off") return null;
  const refuse = (message: string): Error => invalidInput([{ field: "lasts", message }]);
  if (lasts !== "until-reset") {
    if (Date.parse(lasts.until) <= now) throw refuse("that reset has passed; choose another");
    return Date.parse(lasts.until);
  }

  const gauges = accounts.map((account) =>
    liveGauges(account, now).map((gauge) => ({ ...gauge, resetsAt: toIso(gauge.resetsAt) })),
  );
  const resetsAt = nextReset(gauges)?.resetsAt;
  if (!resetsAt) throw refuse("no gauge has a reset time yet; choose a length of time");
  return Date.parse(resetsAt);
}
