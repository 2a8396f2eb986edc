import { basename, dirname, join } from "node:path";
import type { Provider } from "#main/providers/provider.ts";
import { PROVIDERS } from "#main/providers/providers.ts";
import { programsOf } from "#main/quota/accounts/accounts.ts";
import type { Store } from "#main/store/store.ts";
import { canonical, isTaken, replaceFile } from "#main/system/files.ts";
import { findPrograms, isShim } from "#main/system/find-program.ts";
import { system } from "#main/system/this-system.ts";
import { secondNameShim } from "./scripts.ts";

/** Only a link shows who has such a name, and Cursor's installer for Windows makes none. */
export function secondNames(): string[] {
  return system.isPosix ? [...new Set(PROVIDERS.flatMap((it) => it.layout.secondName ?? []))] : [];
}

export function secondNamesWithoutShim(store: Store, shimFolder: string): string[] {
  return secondNames().filter((name) => !isTaken(join(shimFolder, name)) && cliCalled(store, name));
}

/** A name that only other programs have gets a spare, and no shim. */
export function writeSecondNameShims(store: Store, shimFolder: string, spareFolder: string): void {
  for (const name of secondNames()) {
    const commands = providersCalled(name).map(({ command }) => command);
    const program = cliCalled(store, name) ?? null;
    const script = secondNameShim({ name, commands, shimFolder, program });
    replaceFile(join(spareFolder, name), script, { mode: 0o755 });

    const file = join(shimFolder, name);
    if (isShim(file) || (!isTaken(file) && program)) replaceFile(file, script, { mode: 0o755 });
  }
}

/** The program of this name that its shim would take for one of the CLIs. */
function cliCalled(store: Store, name: string): string | undefined {
  return providersCalled(name)
    .flatMap((provider) =>
      programsOf(store, provider, store.env).filter((cli) =>
        basename(canonical(cli)).startsWith(provider.command),
      ),
    )
    .flatMap((cli) =>
      findPrograms(name, store.env, [dirname(cli)]).filter(
        (program) => canonical(program) === canonical(cli),
      ),
    )[0];
}

function providersCalled(name: string): Provider[] {
  return PROVIDERS.filter(({ layout }) => layout.secondName === name);
}
