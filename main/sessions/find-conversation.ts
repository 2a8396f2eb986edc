import { setTimeout as sleep } from "node:timers/promises";
import { HandOvers, isSameConversation } from "#main/launch/hand-overs.ts";
import { RunningAgents } from "#main/launch/running-agents.ts";
import type { ConversationAddress } from "#main/providers/history/history.ts";
import type { Invocation } from "#main/providers/launch-syntax.ts";
import type { Provider } from "#main/providers/provider.ts";
import { PROVIDERS } from "#main/providers/providers.ts";
import { accountsOf, directoryOf } from "#main/quota/accounts/accounts.ts";
import type { Store } from "#main/store/store.ts";
import { canonical, statOf } from "#main/system/files.ts";
import { OperationError } from "#shared/operations/errors.ts";
import { SECOND } from "#shared/time.ts";

/** A holder names a new conversation only at its next look. */
const HOLDER_SEES_IT_WITHIN = 2 * SECOND;

export interface FoundConversation {
  address: ConversationAddress;
  /** The process that holds its agent, if one is watched. */
  pid: number | null;
}

/**
 * The conversation to hand to `target`: the one with this id or name, or else the folder's latest
 * in any other CLI. One that has gone on elsewhere is followed to where it is now.
 */
export async function findConversation(
  store: Store,
  { target, name, here }: { target: Provider; name: string | null; here: Invocation },
): Promise<FoundConversation> {
  const sources = PROVIDERS.filter((provider) => name !== null || provider !== target);
  const found = (
    await Promise.all(sources.map((each) => candidatesOf(store, each, name, here)))
  ).flat();
  const [best] = found.toSorted((a, b) => b.changedAt - a.changedAt);
  if (!best) {
    const what =
      name === null ? `that could go to ${target.name}` : `with the id or name "${name}"`;
    throw new OperationError("not-found", `This folder has no conversation ${what}.`);
  }

  const pid = await holderOf(store, best.address, here.cwd);
  if (pid === null && !best.isOfThisFolder)
    throw new OperationError(
      "invalid",
      "That conversation is another folder's. Hand it over from there.",
    );

  const records = pid === null ? new HandOvers(store).from(best.address.provider) : [];
  const handedTo = records.find(({ from }) => isSameConversation(from, best.address))?.to;
  const address = handedTo ?? best.address;
  if (address.provider === target.id)
    throw new OperationError(
      "conflict",
      `That conversation is ${target.name}'s already, as ${address.id}.`,
    );
  return { address, pid: handedTo ? await holderOf(store, handedTo, here.cwd) : pid };
}

/** Waits while an agent in this folder may have it, or it would go on in two CLIs at once. */
async function holderOf(
  store: Store,
  { provider, id }: ConversationAddress,
  cwd: string,
): Promise<number | null> {
  for (const deadline = Date.now() + HOLDER_SEES_IT_WITHIN; ; await sleep(SECOND / 10)) {
    const watched = new RunningAgents(store.db).list().filter((agent) => agent.watched);
    const holder = watched.find((agent) => agent.watched?.conversationId === id);
    if (holder) return holder.pid;

    const mayHaveIt = watched.some(
      (agent) => agent.provider === provider && canonical(agent.cwd) === canonical(cwd),
    );
    if (!mayHaveIt || Date.now() > deadline) return null;
  }
}

async function candidatesOf(
  store: Store,
  provider: Provider,
  name: string | null,
  here: Invocation,
): Promise<{ address: ConversationAddress; changedAt: number; isOfThisFolder: boolean }[]> {
  const history = await provider.loadHistory?.();
  if (!history) return [];
  const files = (await provider.loadConversations?.())?.files;

  return accountsOf(store, provider).flatMap((account) => {
    const directory = directoryOf(account, here.env);
    const at = (id: string): ConversationAddress => ({ provider: provider.id, directory, id });
    if (name === null) {
      const latest = history.latest(directory, here.cwd, { headless: false });
      return latest
        ? { address: at(latest.id), changedAt: latest.changedAt, isOfThisFolder: true }
        : [];
    }

    const id = history.resumedBy({ ...here, ...history.resume(here, name, null) }, directory)?.id;
    if (!id || !history.has(directory, id)) return [];
    const own = files?.list(directory, here.cwd).find((each) => each.id === id);
    const changedAt = own ? (statOf(own.log)?.mtimeMs ?? 0) : 0;
    return { address: at(id), changedAt, isOfThisFolder: own !== undefined };
  });
}
