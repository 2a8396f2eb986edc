import type { Command } from "commander";
import { ActivityLog } from "#main/activity/activity-log.ts";
import { Notices } from "#main/activity/notices.ts";
import type { Core } from "#main/app/core.ts";
import { reportFailure } from "#main/system/background-task.ts";
import type { RunStatus } from "#shared/agents/vocabulary.ts";
import type { Call } from "#shared/operations/table.ts";
import { toIso } from "#shared/time.ts";
import { untilInterrupted } from "../agents/interruption.ts";
import { examples, wholeNumber } from "../options.ts";
import { say } from "../say.ts";
import { withCore } from "../with-core.ts";

export function addServe(program: Command): void {
  program
    .command("serve")
    .description("read gauges and run schedules, webhooks and deferred batches, with no window")
    .option("--webhook-port <port>", "move the webhooks to this port, from now on", wholeNumber)
    .addHelpText("after", examples("spillway serve", "spillway serve --webhook-port 8123"))
    .action(({ webhookPort }: { webhookPort?: number }) =>
      withCore(async (call, core) => {
        const interrupted = untilInterrupted();
        if (webhookPort !== undefined) await call("webhook_port_set", { port: webhookPort });

        const [{ startHost }, stopLogging] = await Promise.all([
          import("#main/app/host.ts"),
          logEvents(call, core),
        ]);
        const host = startHost(core);
        log(`Spillway is serving ${core.store.folder}. Ctrl-C stops it.`);

        await interrupted;
        const ending = new Intl.ListFormat("en").format(host.busyWith());
        log(ending ? `Stopping, which ends ${ending}.` : "Stopping.");
        stopLogging();
        await host.stop();
      }),
    );
}

function log(line: string): void {
  say(`${toIso(Date.now())}  ${line}`);
}

/** A line for each new decision, notice and turn in a run's fate. Returns what ends that. */
async function logEvents(call: Call, core: Core): Promise<() => void> {
  let seen: Set<string> | undefined;
  let statuses = new Map<number, RunStatus>();

  async function look(): Promise<void> {
    const { runs } = await call("runs_list", { limit: 100 });
    const lines = new Map([
      ...new ActivityLog(core.store.db)
        .list({ limit: 100, withTraces: false })
        .toReversed()
        .map(({ id, summary }) => [`activity ${id}`, summary] as const),
      ...new Notices(core.store)
        .cards()
        .toReversed()
        .map(({ id, title, body }) => [`notice ${id}`, `${title}. ${body}`] as const),
    ]);

    for (const [key, line] of lines) if (seen && !seen.has(key)) log(line);
    for (const { id, title, status, message } of runs.toReversed()) {
      if (seen && statuses.get(id) !== status)
        log(`Run ${id} of "${title}": ${status}. ${message ?? ""}`.trimEnd());
    }
    seen = new Set(lines.keys());
    statuses = new Map(runs.map(({ id, status }) => [id, status]));
  }

  await look();
  return core.store.events.on("changed", () => void look().catch(reportFailure));
}
