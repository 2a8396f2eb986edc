import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { median, sumBy } from "es-toolkit";
import { App } from "#e2e/support/app.ts";
import { createSandbox, type Sandbox } from "#e2e/support/sandbox.ts";
import { makeTranscripts } from "#e2e/support/transcripts.ts";
import { totalOf } from "#shared/spend/tokens.ts";
import { measure } from "./measure-command.ts";

const RUNS = 3;
const CCUSAGE = join(import.meta.dirname, "peers/node_modules/.bin/ccusage");
const SPEND = ["spend", "--since", "30d", "--json"];

for (const megabytes of [200, 2000]) {
  const box = await createSandbox();
  try {
    const truth = makeTranscripts(box.home, { megabytes });
    const tokens = sumBy([...Object.values(truth.claude), ...Object.values(truth.codex)], totalOf);
    console.log(
      `${megabytes} MB of conversations, beside ccusage; medians of ${RUNS} runs in turn`,
    );
    await compare(box, tokens, megabytes === 2000);
    if (megabytes === 2000) await watchWindow(box);
  } finally {
    await box.dispose();
  }
}

function report(what: string, figure: string, target: string): void {
  console.log(`  ${what.padEnd(26)}${figure.padEnd(50)}${target && `target: ${target}`}`);
}

async function compare(box: Sandbox, tokens: number, isLarge: boolean): Promise<void> {
  let megabytes = 0;
  const ours = async (): Promise<number> => {
    const { output, peakMb } = await measure(box, SPEND);
    megabytes = Math.max(megabytes, peakMb);
    return totalOf(output.total);
  };
  const theirs = async (): Promise<number> => {
    let sum = 0;
    for (const provider of ["claude", "codex"]) {
      const { stdout } = await box.run([CCUSAGE, provider, "daily", "--json", "--offline"]);
      sum += JSON.parse(stdout).totals.totalTokens;
    }
    return sum;
  };
  const timed = async (count: () => Promise<number>): Promise<number> => {
    const startedAt = performance.now();
    assert.equal(await count(), tokens);
    return performance.now() - startedAt;
  };

  // Brings the files into the system's cache, for both.
  await theirs();
  const runs: number[][] = [];
  for (let run = 0; run < RUNS; run++) {
    rmSync(box.spillwayHome, { recursive: true, force: true });
    runs.push([await timed(theirs), await timed(ours), await timed(ours)]);
  }

  const [peer = 0, first = 0, later = 0] = [0, 1, 2].map((column) =>
    median(runs.map((run) => run[column]!)),
  );
  const ms = (time: number): string => `(${Math.round(time)} ms; ccusage ${Math.round(peer)} ms)`;
  report("First read", `${(first / peer).toFixed(2)}× its time ${ms(first)}`, "2×");
  report(
    "A later answer",
    `${(peer / later).toFixed(1)}× quicker ${ms(later)}`,
    isLarge ? "5×" : "",
  );
  report("Peak memory", `${Math.round(megabytes)} MB`, "200 MB");
}

/** Asks the app a question over and over, for as long as its first read lasts. */
async function watchWindow(box: Sandbox): Promise<void> {
  rmSync(box.spillwayHome, { recursive: true, force: true });
  box.signIn("claude");
  const app = await App.launch(box);
  try {
    await app.goTo("Overview");
    const waits: number[] = [];
    const mustBeginBy = Date.now() + 30_000;
    for (let isReading = false; isReading || waits.length === 0; await sleep(50)) {
      assert.ok(isReading || Date.now() < mustBeginBy, "The first read was not seen.");
      const answer = await app.page.evaluate(async () => {
        const start = performance.now();
        const reply = JSON.parse(await window.spillway.call("spend_status", {}));
        await new Promise(requestAnimationFrame);
        return { reply, ms: performance.now() - start };
      });
      isReading = answer.reply.ok && answer.reply.output.progress !== null;
      if (isReading) waits.push(answer.ms);
    }
    const figure = `median ${Math.round(median(waits))} ms, slowest ${Math.round(Math.max(...waits))} ms, of ${waits.length}`;
    report("The window, meanwhile", figure, "100 ms");
  } finally {
    await app.close();
  }
}
