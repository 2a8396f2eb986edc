import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { median, range } from "es-toolkit";
import { Endpoint, setBudget, writeItems } from "#e2e/support/batches.ts";
import { createSandbox, type Sandbox } from "#e2e/support/sandbox.ts";
import { Database } from "#main/store/database.ts";
import { DAY } from "#shared/time.ts";
import { summarise } from "./gauge-simulation.ts";

const PLAN_RUNS = 21;
const ITEMS = 100_000;
const BARE_REQUESTS = 5000;
const TEXT = "A ticket of an ordinary length, with a comma in it. ".repeat(10);

const boxes = await Promise.all(range(3).map(() => createSandbox({ clis: "none" })));
try {
  console.log("Batches");
  simulateGauges();
  await comparePlans(boxes[0]!, boxes[1]!);
  await runManyItems(boxes[2]!);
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

function simulateGauges(): void {
  const { crossed, meanUsed, leastUsed } = summarise(200);
  const percent = (share: number) => `${(share * 100).toFixed(1)} %`;
  report("Simulated: crossed the ceiling", `${crossed} of 200 runs`, "under 1 %");
  report("Simulated: room used", `${percent(meanUsed)} (least ${percent(leastUsed)})`, "over 80 %");
}

async function comparePlans(small: Sandbox, large: Sandbox): Promise<void> {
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

/** One job's entries, all inside a rolling window: the dearest kind to sum. */
async function fillLedger(box: Sandbox, entries: number): Promise<void> {
  await setBudget(box, 10 ** 10, { window: "30d" });
  const db = new Database(box.spillwayHome);
  db.run(
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?1)
     INSERT INTO ledger (at, budget, job, key, tokens_in, tokens_out, status, estimated)
     SELECT cast(?2 - ?3 + ?3 * i / ?1 AS INTEGER), 'free', 'nightly', i, 880, 20, 'ok', 0 FROM n`,
    entries,
    Date.now(),
    29 * DAY,
  );
  db.close();
}

async function runManyItems(box: Sandbox): Promise<void> {
  const endpoint = new Endpoint(box);
  endpoint.script = () => {
    // The stand-in's own log of requests would outgrow the runner.
    endpoint.requests.length = box.standIn.requests.length = 0;
    return { text: "bug" };
  };
  await setBudget(box, 10 ** 9);
  writeItems(
    box,
    range(ITEMS).map((id) => `${id} ${TEXT}`),
  );

  const body = JSON.stringify({ model: "small", messages: [{ role: "user", content: TEXT }] });
  const bare = await timed(async () => {
    for (let sent = 0; sent < BARE_REQUESTS; sent++) {
      const headers = { "content-type": "application/json" };
      await (
        await fetch(`${endpoint.url}/chat/completions`, { method: "POST", headers, body })
      ).text();
    }
  });

  const [probe, peak] = [join(box.root, "probe.cjs"), join(box.root, "peak")];
  writeFileSync(
    probe,
    `process.on("exit", () => require("node:fs").writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)));`,
  );
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(probe)}` };
  const whole = await timed(async () => {
    const { items } = await box.json(endpoint.run("--budget free --per-item 900 --concurrency 1"), {
      env,
    });
    if (items.done !== ITEMS) throw new Error(`Only ${items.done} items were done.`);
  });

  const [ours, theirs] = [whole / ITEMS, bare / BARE_REQUESTS];
  report(
    "Added to each item",
    `${(ours - theirs).toFixed(2)} ms (${ours.toFixed(2)}; a bare request ${theirs.toFixed(2)})`,
    "5 ms",
  );
  report(
    "Peak memory, 100,000 items",
    `${Math.round(Number(readFileSync(peak, "utf8")) / 1024)} MB (a file of 53 MB)`,
    "200 MB",
  );
}
