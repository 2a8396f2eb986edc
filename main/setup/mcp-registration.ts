import { isAbsolute } from "node:path";
import { ActivityLog } from "#main/activity/activity-log.ts";
import type { McpServerCommand, McpSetup } from "#main/providers/mcp-setup.ts";
import { providerOf, PROVIDERS } from "#main/providers/providers.ts";
import {
  accountById,
  accountsOf,
  directoryOf,
  environmentFor,
  isInstalled,
  notInstalledMessage,
} from "#main/quota/accounts/accounts.ts";
import { ownCall } from "#main/quota/accounts/own-call.ts";
import { isMadeByUs, shareSettings } from "#main/quota/accounts/shared-settings.ts";
import { dataFolder } from "#main/store/data-folder.ts";
import type { Store } from "#main/store/store.ts";
import { canonical, statOf } from "#main/system/files.ts";
import { outputOf } from "#main/system/helper-process.ts";
import { quote } from "#main/system/shell-words.ts";
import type { AgentTools, Registration } from "#shared/operations/agent-tools.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { Caller } from "#shared/operations/operation.ts";
import type { Account } from "#shared/quota/account.ts";
import { SECOND } from "#shared/time.ts";
import { ownCommand } from "./install/own-command.ts";

const SERVER_NAME = "spillway";
const PATIENCE = 30 * SECOND;

export async function agentToolsStatus(store: Store): Promise<AgentTools> {
  const installed = PROVIDERS.filter((provider) => isInstalled(store, provider));
  const accounts = installed.flatMap((provider) => {
    const all = accountsOf(store, provider);
    // Two plans of one CLI read the same settings.
    return provider.accountModel === "plans" ? all.slice(0, 1) : all;
  });
  return {
    accounts: await Promise.all(accounts.map((account) => registrationOf(store, account))),
    config: JSON.stringify({ mcpServers: { [SERVER_NAME]: serverCommand(store) } }, null, 2),
  };
}

export async function register(store: Store, id: string, caller: Caller): Promise<Registration> {
  const account = accountById(store, id);
  const before = await registrationOf(store, account);
  if (before.state === "on") return before;

  const setup = await setupFor(account, before);
  if (before.state === "broken" && setup.removeArgs)
    await edit(store, account, setup.removeArgs(SERVER_NAME), "off");
  const after = await edit(store, account, setup.addArgs(SERVER_NAME, serverCommand(store)), "on");
  new ActivityLog(store.db).recordChange(`Agent tools added to ${after.name}`, caller);
  return after;
}

export async function unregister(store: Store, id: string, caller: Caller): Promise<Registration> {
  const account = accountById(store, id);
  const before = await registrationOf(store, account);
  if (before.state === "off") return before;

  // What the default account has would only come back.
  const [first] = isMadeByUs(store, account) ? accountsOf(store, providerOf(account.provider)) : [];
  if (first?.directory === null) {
    await unregister(store, first.id, caller);
    const shared = await registrationOf(store, account);
    if (shared.state === "off") return shared;
  }

  const setup = await setupFor(account, before);
  if (!setup.removeArgs) {
    throw new OperationError(
      "unavailable",
      `${before.name} has no command that removes a server. Delete "${SERVER_NAME}" from its settings in ${directoryOf(account, store.env)}.`,
    );
  }
  const after = await edit(store, account, setup.removeArgs(SERVER_NAME), "off");
  new ActivityLog(store.db).recordChange(`Agent tools removed from ${after.name}`, caller);
  return after;
}

function serverCommand(store: Store): McpServerCommand {
  const [command, ...args] = ownCommand(store);
  // Codex hands a server few of its own variables, so a moved data folder has to be named.
  const env: McpServerCommand["env"] = store.env.SPILLWAY_HOME
    ? { SPILLWAY_HOME: store.folder }
    : {};
  return { command, args: [...args, "mcp"], env };
}

async function registrationOf(store: Store, account: Account): Promise<Registration> {
  const { name, accountModel, loadMcpSetup } = providerOf(account.provider);
  const setup = await loadMcpSetup?.();
  shareSettings(store, account);
  return {
    accountId: account.id,
    providerName: name,
    name: accountModel === "many" ? `${name} (${account.label})` : name,
    state: setup ? stateOf(store, account, setup) : "manual",
  };
}

/** An entry that another copy of Spillway or the user wrote is as good as ours, while it works. */
function stateOf(store: Store, account: Account, setup: McpSetup): Registration["state"] {
  const env = environmentFor(account, store.env);
  try {
    const entry = setup.registered(SERVER_NAME, directoryOf(account, store.env), env);
    if (!entry) return "off";

    const paths = [entry.command ?? "", ...(entry.args ?? [])].filter(isAbsolute);
    const folder = dataFolder({ ...env, SPILLWAY_HOME: entry.env?.SPILLWAY_HOME });
    const works = paths.every(statOf) && canonical(folder) === canonical(store.folder);
    return works ? "on" : "broken";
  } catch {
    return "unreadable";
  }
}

async function setupFor(account: Account, { name, state }: Registration): Promise<McpSetup> {
  const setup = await providerOf(account.provider).loadMcpSetup?.();
  if (!setup) {
    throw new OperationError(
      "unavailable",
      `${name} has no command for this. \`spillway mcp status\` prints what to put in its settings.`,
    );
  }
  // Claude would set a file that it cannot parse aside, and start a new one.
  if (state === "unreadable") {
    throw new OperationError(
      "unavailable",
      `The settings of ${name} cannot be read, and were left as they are. Mend them first.`,
    );
  }
  return setup;
}

/** The CLIs' exit codes disagree on what a failure is, so their settings are the judge. */
async function edit(
  store: Store,
  account: Account,
  args: string[],
  wanted: Registration["state"],
): Promise<Registration> {
  const provider = providerOf(account.provider);
  const call = ownCall(store, account);
  if (!call) throw new OperationError("unavailable", notInstalledMessage(provider));

  await outputOf({ ...call, cwd: store.folder, signal: AbortSignal.timeout(PATIENCE) }, args);
  const after = await registrationOf(store, account);
  if (after.state === wanted) return after;

  const { directoryVariable } = provider.layout;
  const where =
    account.directory === null ? [] : `${directoryVariable}=${quote(account.directory)}`;
  const line = [where, provider.command, args.map(quote)].flat().join(" ");
  throw new OperationError(
    "unavailable",
    `${after.name} did not change its settings. To see why, run: ${line}`,
  );
}
