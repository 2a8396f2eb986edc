import { ActivityLog } from "#main/activity/activity-log.ts";
import { noteStart } from "#main/launch/agent-starts.ts";
import { RunningAgents } from "#main/launch/running-agents.ts";
import { makeReady } from "#main/launch/start.ts";
import type { Watch } from "#main/launch/watch.ts";
import type { ConversationAddress } from "#main/providers/history/history.ts";
import { CannotFollow, type Invocation } from "#main/providers/launch-syntax.ts";
import { providerOf } from "#main/providers/providers.ts";
import { accountIn, accountsOf, environmentFor } from "#main/quota/accounts/accounts.ts";
import type { Store } from "#main/store/store.ts";
import { system } from "#main/system/this-system.ts";
import type { Wish } from "#shared/agents/asked-move.ts";
import type { MoveAnswer } from "#shared/operations/running.ts";
import { movedWords, refusedWords } from "#shared/rules/move-words.ts";
import { checkAccount, refusalOf } from "./move-requests.ts";
import { judgeMove } from "./moves/judge-move.ts";
import { planHandOver } from "./moves/next-start.ts";
import type { AgentCommand } from "./supervisor.ts";

export type HandedOverHere = MoveAnswer & {
  start?: { command: AgentCommand; watch: Watch | null };
};

/**
 * Writes a conversation that no agent of ours holds for another CLI, and gives what starts that in
 * this terminal. It gets the permissions of a plain launch of the conversation's own CLI.
 */
export async function handOverHere(
  store: Store,
  { provider: id, directory, id: conversationId }: ConversationAddress,
  wish: Wish,
  here: Invocation,
): Promise<HandedOverHere> {
  checkAccount(store, wish);
  const provider = providerOf(id);
  const account = accountIn(directory, accountsOf(store, provider), here.env);
  const fresh = { ...here, env: account ? environmentFor(account, here.env) : here.env };
  const { model = null, effort = null } = provider.launch.read(fresh, directory) ?? {};
  const place = { provider: id, accountId: account?.id ?? null, model, effort };
  const origin = "manual";

  const { facts, asked } = await judgeMove(
    store,
    {
      provider,
      place,
      origin,
      invocation: fresh,
      afresh: () => fresh,
      barred: new Map(),
      refusals: new Map(),
    },
    { wish },
  );
  if (!asked) throw new Error("The wish was not judged.");
  if (asked.obstacle) return refusalOf(asked, facts);

  const { step, to } = asked.departure;
  const source = { provider, fresh, conversationId };
  const plan = await planHandOver({ store: () => store, origin }, source, step, {
    prompt: null,
  }).catch((error: unknown) => (error instanceof CannotFollow ? error : Promise.reject(error)));
  if (plan instanceof CannotFollow)
    return {
      outcome: "failed",
      summary: refusedWords({ kind: "cannot-follow", reason: plan.message }, facts),
    };

  makeReady(plan);
  const summary = movedWords(asked.departure, facts, plan.losses);
  const launch = { ...step.to, accountId: to.id, origin } as const;
  const { db } = store;
  db.transaction(() => {
    new ActivityLog(db).record({ ...launch, kind: "move", outcome: "done", summary });
    noteStart(db, plan, to.id);
    const { cwd } = plan.invocation;
    new RunningAgents(db).put({
      ...launch,
      pid: process.pid,
      startedAt: Date.now(),
      cwd,
      pinned: false,
      ruleIds: [],
    });
  });

  const command = { ...plan.invocation, program: plan.program };
  const watch = system.isPosix ? ({ kind: "moves", launch } as const) : null;
  return { outcome: "done", summary, start: { command, watch } };
}
