import { accountsFor, FOLDER_ACCOUNTS } from "#main/projects/folder-accounts.ts";
import { environmentFor } from "#main/quota/accounts/accounts.ts";
import { dataFolder } from "#main/store/data-folder.ts";
import { readSpare } from "#main/store/spare.ts";
import { type Installation, openStore, type Store } from "#main/store/store.ts";
import { type Env, isOn } from "#main/system/environment.ts";
import { EXIT } from "#main/system/exit-codes.ts";
import { messageOf, OperationError } from "#shared/operations/errors.ts";
import { accountIdOf } from "#shared/quota/account.ts";
import type { FolderAccounts } from "#shared/rules/folder.ts";
import { type Origin, ORIGINS } from "#shared/rules/vocabulary.ts";
import { SECOND } from "#shared/time.ts";
import { listedPlacesOf } from "./folders.ts";
import type { LaunchRequest } from "./launch-request.ts";
import {
  type LaunchPlan,
  planWithoutStore,
  type PreparedLaunch,
  prepareLaunch,
  type Refusal,
} from "./prepare.ts";
import { hasComeBack } from "./program.ts";
import { mayCrossWithConversation } from "./resumed.ts";
import { commandOf } from "./routed-command.ts";
import { makeReady, recordLaunch } from "./start.ts";
import { isWorthWaiting, waitOut } from "./wait.ts";

/** A person is waiting, so a lock held for longer than this counts as a broken store. */
const STORE_PATIENCE = 2 * SECOND;

const EXIT_FOR: Record<Refusal["cause"], number> = {
  quota: EXIT.blocked,
  folder: EXIT.failed,
  "api-key": EXIT.failed,
  "not-installed": EXIT.notFound,
};

type Say = (line: string, tone?: "red") => void;

export function originOf(env: Env): Origin {
  const given = env.SPILLWAY_ORIGIN?.trim().toLowerCase() || "manual";
  const origin = ORIGINS.find((known) => known === given);
  if (origin) return origin;
  throw new OperationError("invalid", `SPILLWAY_ORIGIN is "${given}". Use ${ORIGINS.join(", ")}.`);
}

/** Whether a shim must leave this launch to `run`: it holds none of the code that carries conversations. */
export function needsWholeCommand(installation: Installation, request: LaunchRequest): boolean {
  if (!request.provider.launch.resumes?.(request.invocation)) return false;
  let store: Store | undefined;
  try {
    store = openStore(installation, STORE_PATIENCE);
    return !hasComeBack(store, request) && mayCrossWithConversation(store, request);
  } catch {
    // The gate meets the same trouble next, and tells of it.
    return false;
  } finally {
    store?.db.close();
  }
}

/** The gate, for `run` and the shims: what to start, or the code to exit with. */
export async function passGate(
  installation: Installation,
  request: LaunchRequest,
  say: Say,
): Promise<LaunchPlan | { exit: number }> {
  const { provider, invocation, origin, pin } = request;
  const isSkipped = pin === null && (request.noRules || isOn(invocation.env.SPILLWAY_BYPASS));
  const exitFor = ({ cause, message }: Refusal): { exit: number } => {
    say(message, "red");
    return { exit: EXIT_FOR[cause] };
  };
  let store: Store | null = null;

  try {
    store = openStore(installation, STORE_PATIENCE);
    const asked = { ...request, noRules: isSkipped, hasComeBack: hasComeBack(store, request) };
    let prepared = await prepareLaunch(store, asked);
    if (request.needsRoom && isWorthWaiting(prepared)) {
      say(`${prepared.news} Waiting.`, "red");
      record(store, prepared, say);
      prepared = await waitOut(store, prepared);
    }

    if (prepared.plan) makeReady(prepared.plan);
    if (prepared.plan && prepared.news) say(prepared.news);
    record(store, prepared, say);
    return prepared.plan ?? exitFor(prepared.refusal);
  } catch (error) {
    if (error instanceof OperationError && error.code !== "unavailable") throw error;

    // No one reads a warning in cron, and a pin that cannot be honoured would spend the wrong account.
    const isLaunch = provider.launch.read(invocation, "") !== null;
    const env = isLaunch ? onFolderAccount(installation, request) : invocation.env;
    if (pin !== null || !env || (isLaunch && !isSkipped && origin !== "manual")) {
      say(`Spillway cannot check this launch, so it does not start. ${messageOf(error)}`, "red");
      return { exit: EXIT.failed };
    }
    if (isLaunch && !isSkipped)
      say(`Spillway warning: starting without quota rules. ${messageOf(error)}`);
    const unchecked = planWithoutStore(request, commandOf(provider, { ...invocation, env }));
    return unchecked.plan ?? exitFor(unchecked.refusal);
  } finally {
    store?.db.close();
  }
}

/** With the store broken, the spare copy still keeps work on its folder's accounts. Null for none. */
function onFolderAccount({ env: ours }: Installation, request: LaunchRequest): Env | null {
  const { provider, invocation } = request;
  const spare = readSpare(dataFolder(ours));
  const lists = (spare?.settings?.[FOLDER_ACCOUNTS.key] ?? []) as FolderAccounts[];
  const list = accountsFor(lists, listedPlacesOf(lists, request));
  if (!list) return invocation.env;

  const builtIn = provider.layout.builtIn.map(({ id, label }) => ({
    id: accountIdOf(provider.id, id),
    provider: provider.id,
    label,
    directory: null,
  }));
  const own = [...(spare?.accounts ?? []), ...builtIn].filter(
    (each) => each.provider === provider.id,
  );
  const [first] = list.accountIds.flatMap((id) => own.find((account) => account.id === id) ?? []);
  return first ? environmentFor(first, invocation.env) : null;
}

function record(store: Store, prepared: PreparedLaunch, say: Say): void {
  try {
    // The agent should not wait for the disk. A power cut may lose this record, and harms no other.
    store.db.get("PRAGMA synchronous = NORMAL");
    recordLaunch(store, prepared, prepared.request.pid ?? process.pid);
  } catch (error) {
    say(`Spillway warning: this launch is not recorded. ${messageOf(error)}`);
  }
}
