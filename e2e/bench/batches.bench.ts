import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { median, range } from "es-toolkit";
import { Endpoint, setBudget, writeItems } from "#e2e/support/batches.ts";
import { createSandbox, type Sandbox } from "#e2e/support/sandbox.ts";
import { MOST_LAG } from "#shared/admission/gauge-cost.ts";
import { MINUTE } from "#shared/time.ts";
import { fillLedger } from "./filled-store.ts";
import { summarise } from "./gauge-simulation.ts";
import { measure } from "./measure-command.ts";

const PLAN_RUNS = 21;
const MANY_ITEMS = 100_000;
const TIMED_ITEMS = 5000;
const IMPORTED_ENTRIES = 2_000_000;
const TEXT = "A ticket of an ordinary length, with a comma in it. ".repeat(10);

const boxes = await Promise.all(range(4).map(() => createSandbox({ clis: "none" })));
try {
  console.log("Batches");
  await simulateGauges();
  await comparePlans(boxes[0]!, boxes[1]!);
  await measureRunner(boxes[2]!);
  await measureImport(boxes[3]!);
} finally {
  await Promise.all(boxes.map((box) => box.dispose()));
}

function report(what: string, figure: string, target: string): void {
  console.log(`  ${what.padEnd(34)}${figure.padEnd(52)}target: ${target}`);
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function simulateGauges(): Promise<void> {
  const percent = (share: number) => `${(share * 100).toFixed(1)} %`;
  for (const minutes of [0, 2, 5]) {
    const { crossed, tookKept, meanUsed, leastUsed } = await summarise(200, minutes * MINUTE);
    const targets = minutes * MINUTE <= MOST_LAG ? ["under 1 %", "over 80 %"] : ["none", "none"];
    report(
      `Simulated, lag ${minutes} min: crossed`,
      `${crossed} of 200 runs (${tookKept} into what is kept)`,
      targets[0]!,
    );
    report(
      `Simulated, lag ${minutes} min: room used`,
      `${percent(meanUsed)} (least ${percent(leastUsed)})`,
      targets[1]!,
    );
  }
}

async function comparePlans(small: Sandbox, large: Sandbox): Promise<void> {
  for (const box of [small, large]) await setBudget(box, 10 ** 10, { window: "30d" });
  await fillLedger(small, 1000);
  await fillLedger(large, 1_000_000);
  const plan = (box: Sandbox) =>
    timed(() => box.json("plan --budget free --job nightly --items 130".split(" ")));

  const [few, many]: [number[], number[]] = [[], []];
  for (let run = 0; run < PLAN_RUNS; run++) {
    few.push(await plan(small));
    many.push(await plan(large));
  }
  const times = `${median(many).toFixed(0)} ms; 1,000 entries ${median(few).toFixed(0)} ms`;
  report(
    "Plan over 1,000,000 entries",
    `${(median(many) / median(few)).toFixed(2)}× (${times})`,
    "1.2×",
  );
}

async function measureRunner(box: Sandbox): Promise<void> {
  const endpoint = new Endpoint(box);
  endpoint.script = () => {
    // The stand-in's own log of requests would outgrow the runner.
    endpoint.requests.length = box.standIn.requests.length = 0;
    return { text: "bug" };
  };
  await setBudget(box, 10 ** 9);

  const headers = { "content-type": "application/json" };
  const body = JSON.stringify({ model: "small", messages: [{ role: "user", content: TEXT }] });
  const bare = await timed(async () => {
    for (let sent = 0; sent < TIMED_ITEMS; sent++) {
      await (
        await fetch(`${endpoint.url}/chat/completions`, { method: "POST", headers, body })
      ).text();
    }
  });
  const oneByOne = await runItems(box, endpoint, TIMED_ITEMS, 1);
  const each = (ms: number) => (ms / TIMED_ITEMS).toFixed(2);
  const detail = `a bare request ${each(bare)}; our CPU ${each(oneByOne.cpuMs)}`;
  report("Added to each item", `${each(oneByOne.ms - bare)} ms (${detail})`, "5 ms");

  const { peakMb } = await runItems(box, endpoint, MANY_ITEMS, 16);
  report("Peak memory, 100,000 items", `${Math.round(peakMb)} MB (a file of 53 MB)`, "200 MB");
}

async function runItems(box: Sandbox, endpoint: Endpoint, count: number, concurrency: number) {
  writeItems(
    box,
    range(count).map((id) => `${id} ${TEXT}`),
  );
  const args = endpoint.run(
    `--budget free --per-item 900 --concurrency ${concurrency}`,
    `job${count}`,
  );
  const { output, ...cost } = await measure(box, args);
  if (output.items.done !== count) throw new Error(`Only ${output.items.done} items were done.`);
  return cost;
}

async function measureImport(box: Sandbox): Promise<void> {
  await setBudget(box, 10 ** 10);
  const first = Math.floor(Date.now() / 1000) - IMPORTED_ENTRIES;
  for (const start of range(0, IMPORTED_ENTRIES, 10_000)) {
    const lines = range(start, start + 10_000).map(
      (id) =>
        `{"ts":${first + id},"job_id":"nightly","tokens_in":880,"tokens_out":20,"status":"ok","idem_key":"${id}"}\n`,
    );
    appendFileSync(join(box.project, "old.jsonl"), lines.join(""));
  }

  const { output, ms, cpuMs, peakMb } = await measure(
    box,
    "ledger import old.jsonl --budget free".split(" "),
  );
  if (output.added !== IMPORTED_ENTRIES)
    throw new Error(`Only ${output.added} entries were added.`);
  const time = `${(ms / 1000).toFixed(0)} s; our CPU ${(cpuMs / 1000).toFixed(0)} s`;
  report("Peak memory, import of 2,000,000", `${Math.round(peakMb)} MB (${time})`, "200 MB");
}
