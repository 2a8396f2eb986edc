import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import type { EventHub } from "#main/system/event-hub.ts";
import { EXIT } from "#main/system/exit-codes.ts";
import { asOneLine } from "#shared/admission/words.ts";
import type { BatchReport } from "#shared/operations/batches.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { Call, Output } from "#shared/operations/table.ts";
import { formatInstant, SECOND } from "#shared/time.ts";
import { endingSignals } from "./agents/interruption.ts";
import { plainLines, planLines, progressLine, summaryLines } from "./batch-view.ts";
import type { FollowOptions } from "./commands/batch-run.ts";
import { print } from "./print.ts";
import { exitCodeOf, say } from "./say.ts";
import { withCore } from "./with-core.ts";

type Run = Output<"batch_run">;

const CLEAR_LINE = "\r\u001B[2K";

// A batch keeps about 15 MB alive, but over a long one V8 would grow its nursery to 128 MB.
setFlagsFromString("--semi-space-growth-factor=1");

/** Shows the run that `begin` makes in this process, and follows the batch to its end. */
export function followBatch(
  job: string,
  options: FollowOptions,
  begin: (call: Call) => Promise<Run>,
): Promise<void> {
  const signals = endingSignals();
  return withCore(async (call, { store }) => {
    const stopShowing = showRuns(call, store.events, job, signals);
    let run = await begin(call).finally(stopShowing);

    // While this waits, the app or `serve` may take the batch first.
    while (["queued", "running", options.wait && "deferred"].includes(run.batch.state)) {
      const { note, resumeAt } = run.batch;
      if (run.hasRun && resumeAt)
        say(`${asOneLine(note ?? "")} Waiting until ${formatInstant(resumeAt)}.`);
      await sleep(SECOND);
      const stop = showRuns(call, store.events, job, signals);
      run = await call("batch_run_if_due", { job }).finally(stop);
    }

    const { failure } = run;
    const { batch, items } = await call("batch_status", { job, state: "failed" });
    print(options, { ...batch, failures: items }, () =>
      summaryLines(failure ? { ...batch, note: null } : batch, items),
    );
    if (failure) say(`spillway: ${asOneLine(batch.note ?? "")}`, "red");
    process.exitCode = failure ? exitCodeOf(new OperationError(failure, "")) : exitCodeFor(batch);
  });
}

/** From when a run starts: its plans and progress, and a pause at a signal. Returns what ends that. */
function showRuns(
  call: Call,
  events: EventHub,
  job: string,
  signals: NodeJS.Signals[],
): () => void {
  const { stderr } = process;
  let timer: NodeJS.Timeout | undefined;
  let presses = 0;
  const draw = (text: string): unknown => timer && stderr.write(CLEAR_LINE + text);
  const drawProgress = (): Promise<unknown> =>
    call("batch_status", { job, limit: 0 }).then(
      ({ batch }) => draw(progressLine(batch, stderr.columns)),
      // The run itself tells of a store that fails.
      () => {},
    );

  const onSignal = (signal: NodeJS.Signals): void => {
    const giveUp = signal !== "SIGINT" || ++presses > 1;
    if (!giveUp)
      say("\nPausing once the attempts in flight have ended. Ctrl-C again gives them up.");
    // It may have just ended by itself.
    call("batch_interrupt", { job, giveUp }).catch(() => {});
  };

  const stopListening = events.on("batch-run", (news) => {
    if (news.kind === "started") {
      for (const signal of signals) process.on(signal, onSignal);
      if (stderr.isTTY) timer = setInterval(() => void drawProgress(), SECOND / 4);
      return;
    }
    draw("");
    const lines =
      news.kind === "plan"
        ? planLines(news.plan, news.isReroute ? "Reroute plan" : "Plan")
        : plainLines([news.text]);
    for (const line of lines) say(line);
  });

  return () => {
    stopListening();
    draw("");
    clearInterval(timer);
    timer = undefined;
    for (const signal of signals) process.off(signal, onSignal);
  };
}

function exitCodeFor({ state, items }: BatchReport): number {
  if (state === "done") return EXIT.done;
  return state === "deferred" && items.failed === 0 ? EXIT.blocked : EXIT.failed;
}
