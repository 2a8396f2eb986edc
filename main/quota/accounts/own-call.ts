import { delimiter, dirname } from "node:path";
import { providerOf } from "#main/providers/providers.ts";
import type { Store } from "#main/store/store.ts";
import { type Env, pathVariable, without } from "#main/system/environment.ts";
import { foldersOnPath, isShim, programsIn, withProgramOnPath } from "#main/system/find-program.ts";
import type { Account } from "#shared/quota/account.ts";
import { environmentFor, programsOf } from "./accounts.ts";

/** How we call an account's CLI ourselves: the real program, past every shim and rule. */
export function ownCall(store: Store, account: Account): { program: string; env: Env } | null {
  const provider = providerOf(account.provider);
  const [program] = programsOf(store, provider, store.env);
  if (!program) return null;

  // Another tool's wrapper looks the command up again, and must not find us.
  const folders = foldersOnPath(store.env);
  const shimFolders = programsIn(folders, provider.command).filter(isShim).map(dirname);
  const path = folders.filter((folder) => !shimFolders.includes(folder)).join(delimiter);
  const env = {
    ...without(store.env, ["ELECTRON_RUN_AS_NODE"]),
    [pathVariable(store.env)]: path,
    ...provider.noUpdateEnv,
    SPILLWAY_BYPASS: "1",
  };
  return { program, env: withProgramOnPath(environmentFor(account, env), program) };
}
