import { RuleLister } from "#main/launch/rule-listings.ts";
import { loadFacts } from "#main/policy/facts.ts";
import type { Provider } from "#main/providers/provider.ts";
import { PROVIDERS } from "#main/providers/providers.ts";
import { accountIn, directoryNamedBy, SWITCHED_OFF } from "#main/quota/accounts/accounts.ts";
import { worthShowing } from "#main/quota/accounts/survey.ts";
import { ScanRecords } from "#main/quota/scanner/scan-records.ts";
import type { ScanningStore } from "#main/quota/scanner/scanner.ts";
import type { Store } from "#main/store/store.ts";
import { isOn } from "#main/system/environment.ts";
import { system } from "#main/system/this-system.ts";
import type { Check } from "#shared/operations/setup.ts";
import type { AccountState } from "#shared/quota/account.ts";
import { isWorthReporting, PARTLY_READ } from "#shared/quota/bug-report.ts";
import { counted, providerName } from "#shared/quota/words.ts";
import { isPaused, standingOverride } from "#shared/rules/decide.ts";
import type { Facts } from "#shared/rules/decision.ts";
import { halfCovered, keepWorkingParts } from "#shared/rules/keep-working.ts";
import { formatDuration } from "#shared/time.ts";
import { setUpChecks } from "./account-set-up-checks.ts";
import { cliChecks } from "./cli-checks.ts";
import { shimChecks } from "./shims/doctor-checks.ts";

export async function diagnose(store: ScanningStore): Promise<Check[]> {
  const switchedOff = store.settings.get(SWITCHED_OFF);
  const providers = PROVIDERS.filter(({ id }) => !switchedOff.includes(id));
  // Each of these waits for other programs.
  const [clis, shims] = await Promise.all([
    Promise.all(providers.map((provider) => cliChecks(store, provider))),
    shimChecks(store, providers),
    store.scanner.refreshOld(),
  ]);

  const facts = loadFacts(store);
  return [
    storeCheck(store),
    ...providers.flatMap((provider, index) => [
      ...(clis[index] ?? []),
      ...providerChecks(store, provider, facts),
    ]),
    ...(facts.accounts.length === 0
      ? [problem("Providers", "No agent CLI was found. Install one, or add its folder to PATH.")]
      : []),
    ...ruleChecks(store, facts),
    ...shims,
  ];
}

function storeCheck({ db, folder }: Store): Check {
  if (!db.isSound())
    return problem("Store", `${db.file} is damaged. Run \`spillway rules recover\`.`);
  return system.isOnNetwork(folder)
    ? warning(
        "Store",
        `${db.file} is on a network disk, so use it from one machine at a time. For several, set SPILLWAY_HOME to a local folder on each.`,
      )
    : ok("Store", db.file);
}

function* providerChecks(store: Store, provider: Provider, facts: Facts): Generator<Check> {
  const { env } = store;
  const accounts = facts.accounts.filter((account) => account.provider === provider.id);
  if (accounts.length === 0) return;

  for (const account of worthShowing(accounts))
    yield accountCheck(store, account, accounts, facts.now);
  for (const account of accounts) yield* setUpChecks(store, account);

  const directory = directoryNamedBy(provider, env);
  if (!accountIn(directory, accounts, env)) {
    const add = `spillway accounts add ${provider.id} NAME --dir "${directory}"`;
    yield warning(
      provider.name,
      `${provider.layout.directoryVariable} names an account that no rule sees. Add it: ${add}`,
    );
  }
  const plain = { args: [], env, cwd: process.cwd(), terminal: { stdin: true, stdout: true } };
  if (provider.launch.read(plain, directory)?.ownSignIn) {
    yield warning(
      provider.name,
      "Launches from here bring their own API key or back end, so rules leave them alone.",
    );
  }
}

function accountCheck(
  { db }: Store,
  account: AccountState,
  siblings: readonly AccountState[],
  now: number,
): Check {
  const { id, failure, reading, email } = account;
  if (failure?.kind === "signed-out")
    return warning(id, `${failure.message} Run: spillway accounts sign-in ${id}`);
  if (isWorthReporting(failure, reading?.isPartial))
    return { ...warning(id, failure?.message ?? PARTLY_READ), accountToReport: id };
  if (failure) return (failure.kind === "not-installed" ? problem : warning)(id, failure.message);

  const owner = new ScanRecords(db).get(id).identity?.key;
  const twin = siblings.find(
    (other) =>
      other !== account && owner && new ScanRecords(db).get(other.id).identity?.key === owner,
  );
  if (twin)
    return warning(
      id,
      `It is the same subscription as ${twin.id}, so a redirect between them gains nothing.`,
    );
  return ok(
    id,
    [email, reading && `read ${formatDuration(now - reading.readAt)} ago`]
      .filter(Boolean)
      .join(", "),
  );
}

function* ruleChecks(store: Store, facts: Facts): Generator<Check> {
  const lister = new RuleLister(store, facts);
  const enabled = facts.rules.filter((rule) => rule.enabled);
  yield ok("Rules", `${counted(enabled.length, "rule")} in force`);
  if (isPaused(facts)) yield warning("Rules", "They are paused. Run: spillway rules resume");
  if (standingOverride(facts))
    yield warning(
      "Rules",
      "An override takes the place of redirects and changes. Run: spillway override clear",
    );
  if (isOn(store.env.SPILLWAY_BYPASS))
    yield warning("Rules", "SPILLWAY_BYPASS is set, so launches from here skip them.");

  for (const { provider, lacks } of halfCovered(keepWorkingParts(facts))) {
    const [kept, stopped] =
      lacks === "launch" ? ["running agents", "new launches"] : ["new launches", "running agents"];
    const name = providerName(facts.providers, provider);
    yield warning(
      "Rules",
      `At a limit, ${name}'s ${kept} go on, but its ${stopped} do not. Run: spillway rules save --template keep-working`,
    );
  }

  for (const { title, warnings } of enabled.map((rule) => lister.listing(rule))) {
    for (const { message } of warnings) yield warning(`Rule "${title}"`, message);
  }
}

const at =
  (level: Check["level"]) =>
  (subject: string, message: string): Check => ({ level, subject, message });
const [ok, warning, problem] = [at("ok"), at("warning"), at("problem")];
