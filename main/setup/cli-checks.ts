import type { Provider } from "#main/providers/provider.ts";
import { accountsOf, isSetUp, programsOf } from "#main/quota/accounts/accounts.ts";
import { cliVersion } from "#main/quota/accounts/cli-version.ts";
import type { Store } from "#main/store/store.ts";
import type { Check } from "#shared/operations/setup.ts";

/** Where the CLI is, and how it stands to the releases that Spillway was tested with. */
export async function cliChecks(store: Store, provider: Provider): Promise<Check[]> {
  const [program] = programsOf(store, provider, store.env);
  if (!program) return [];
  const check = (level: Check["level"], message: string): Check => ({
    level,
    subject: provider.name,
    message,
  });
  const account = accountsOf(store, provider).find((each) => isSetUp(each, store.env));
  if (!account) return [check("ok", program)];

  // There is nothing to compare it with, and we have not seen what else its `--version` does.
  const isImitated = provider.testedVersions.length === 0;
  const version = isImitated ? null : await cliVersion(store, account);
  const note = versionNote(provider, version);
  return [
    check("ok", version ? `${program}, version ${version}` : program),
    // No warning: the CLIs change every week, so most healthy machines have one that is new to us.
    ...(note ? [check("note", note)] : []),
  ];
}

export function versionNote(
  { command, testedVersions }: Pick<Provider, "command" | "testedVersions">,
  version: string | null,
): string | null {
  const [oldest] = testedVersions;
  const newest = testedVersions.at(-1);
  if (!oldest || !newest)
    return `Spillway was tested with an imitation of ${command}, never with the real one.`;
  if (version === null)
    return `${command} did not tell its version. Spillway was tested with ${newest}.`;
  if (isAfter(version, newest))
    return `Version ${version} is newer than ${newest}, the last that Spillway was tested with.`;
  if (isAfter(oldest, version))
    return `Version ${version} is older than ${oldest}, the first that Spillway was tested with. If something fails, update it.`;
  return null;
}

function isAfter(version: string, other: string): boolean {
  return version.localeCompare(other, "en", { numeric: true }) > 0;
}
