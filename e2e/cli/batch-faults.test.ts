import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { range, sumBy } from "es-toolkit";
import {
  type Completion,
  Endpoint,
  ledgerOf,
  movableClock,
  resultsOf,
  setBudget,
  writeItems,
} from "#e2e/support/batches.ts";
import { expect, testWithoutClis as test } from "#e2e/support/test.ts";
import { DAY } from "#shared/time.ts";

const PRICED = "--budget free --per-item 900";
const keysUpTo = (last: number) => range(1, last + 1).map(String);

test("20 jobs racing on one budget overspend by 0", async ({ box }) => {
  const endpoint = new Endpoint(box);
  await setBudget(box, 100_000);
  writeItems(box, 20);
  // No answer comes until every job has planned, so each would see the same headroom.
  const release = endpoint.holdFrom(1);

  const jobs = range(20).map((job) =>
    box.start([...box.cli, ...endpoint.run(PRICED, `job${job}`)]),
  );
  await Promise.all(jobs.map((job) => job.waitFor("Plan:", 80_000)));
  release();
  const codes = (await Promise.all(jobs.map(({ done }) => done))).map(({ code }) => code);

  expect(new Set(codes)).toEqual(new Set([0, 75]));
  expect(endpoint.tokens).toBeLessThanOrEqual(100_000);
  expect(endpoint.tokens).toBeGreaterThan(60_000);
  expect((await box.json(["budgets"])).budgets).toMatchObject([
    { spent: endpoint.tokens, reserved: 0 },
  ]);
});

test("new jobs that race with no cost known overspend by 0, though an item costs six times the guess", async ({
  box,
}) => {
  const endpoint = new Endpoint(box);
  await setBudget(box, 20_000);
  writeItems(box, 1);
  const answer = Promise.withResolvers<Completion>();
  endpoint.script = () => answer.promise;

  const jobs = range(6).map((job) =>
    box.start([...box.cli, ...endpoint.run("--budget FREE", `job${job}`)]),
  );
  await Promise.all(jobs.map((job) => job.waitFor(/Plan:|Waiting for the job/, 80_000)));
  answer.resolve({ tokens: 6000 });
  const codes = (await Promise.all(jobs.map(({ done }) => done))).map(({ code }) => code);

  // A third would leave less than the safety margin.
  expect(endpoint.tokens).toBe(12_000);
  expect(codes.toSorted((a, b) => a - b)).toEqual([0, 0, 75, 75, 75, 75]);
});

test("after kill -9 at any moment, no result is lost or doubled, and what was in flight stays billed", async ({
  box,
}) => {
  const endpoint = new Endpoint(box);
  await setBudget(box, 1_000_000);
  writeItems(box, 120);
  const command = [...box.cli, ...endpoint.run(`${PRICED} --concurrency 4`)];

  // Each kill lands some way into a run: with a request in flight, or a moment after an answer.
  for (const [requests, lateMs] of [
    [1, 0],
    [9, 1],
    [4, 3],
    [17, 0],
    [12, 2],
    [6, 5],
  ] as const) {
    const killAt = endpoint.prompts.length + requests;
    const running = box.start(command);
    endpoint.script = (_, count) => {
      if (count === killAt && lateMs === 0) running.kill("SIGKILL");
      else if (count === killAt) setTimeout(() => running.kill("SIGKILL"), lateMs);
      return count > killAt + 4 ? running.done.then(() => undefined) : undefined;
    };
    expect((await running.done).signal).toBe("SIGKILL");
  }
  expect(await box.json(["batch", "status", "nightly"])).toMatchObject({ state: "interrupted" });
  expect((await box.json(["budgets"])).budgets).toMatchObject([{ reserved: 0 }]);
  appendFileSync(join(box.project, "nightly.jsonl"), '{"job":"nightly","key":"to');
  endpoint.script = () => undefined;

  expect((await box.run(command)).code).toBe(0);
  const ledger = await ledgerOf(box);
  expect(resultsOf(box).map(({ key, output }) => [key, output])).toEqual(
    keysUpTo(120).map((key) => [key, `ITEM ${key}`]),
  );
  expect(ledger.filter(({ status }) => status === "ok")).toHaveLength(120);
  expect(endpoint.prompts.length).toBeGreaterThan(120);
  expect(sumBy(ledger, (entry) => entry.tokens_in + entry.tokens_out)).toBeGreaterThanOrEqual(
    endpoint.tokens,
  );
});

test("a 429 defers the rest, is neither retried nor rerouted, and a rerun may try at once", async ({
  box,
}) => {
  const [endpoint, spare] = [new Endpoint(box), new Endpoint(box, "spare")];
  endpoint.script = (_, count) =>
    count === 5 ? { status: 429, headers: { "retry-after": "3600" } } : undefined;
  writeItems(box, 12);
  const args = endpoint.run(`--concurrency 1 --deadline --reroute ${spare.url} --json`);

  const { code, stdout } = await box.spillway(args);

  const batch = JSON.parse(stdout);
  expect([code, endpoint.prompts.length, spare.prompts.length]).toEqual([75, 5, 0]);
  expect(batch.items).toMatchObject({ done: 4, failed: 0, pending: 8 });
  expect((Date.parse(batch.resumeAt) - Date.now()) / 3_600_000).toBeCloseTo(1, 1);
  expect((await box.spillway(args)).code).toBe(0);
  expect(resultsOf(box).map(({ key }) => key)).toEqual(keysUpTo(12));
});

test.for<{ fault: string; reply: Completion; says: string; billed: string[] }>([
  { fault: "a cut-off answer", reply: { finish: "length" }, says: "cut off", billed: ["failed"] },
  {
    fault: "another model",
    reply: { model: "small-mini" },
    says: "small-mini answered in place of small",
    billed: ["failed"],
  },
  { fault: "an empty answer", reply: { text: " \n" }, says: "empty", billed: ["retry", "failed"] },
  {
    fault: "an error under 200",
    reply: { body: { error: { message: "Overloaded" } } },
    says: "Overloaded",
    billed: ["retry", "failed"],
  },
])("$fault is a billed failure, never a result", async ({ reply, says, billed }, { box }) => {
  const endpoint = new Endpoint(box);
  endpoint.script = (prompt) => (prompt === "item 2" ? reply : { model: "small-2026-05-13" });
  writeItems(box, 4);

  const { code, stdout } = await box.spillway(endpoint.run("--retries 1"));

  expect(code).toBe(1);
  expect(stdout).toMatch(new RegExp(`3 of 4 done, 1 failed[^]*row 3, key 2: .*${says}`));
  expect(resultsOf(box)).toMatchObject(
    ["1", "3", "4"].map((key) => ({ key, model: "small-2026-05-13" })),
  );
  const attempts = (await ledgerOf(box)).filter(({ idem_key }) => idem_key === "2");
  expect(attempts.map(({ status }) => status)).toEqual(billed);
  expect(attempts.every(({ tokens_in }) => tokens_in > 0)).toBe(true);
});

test.for([
  { check: ["--expect", "^\\{"], says: "does not match" },
  { check: ["--schema", "schema.json"], says: "is not JSON" },
  { check: ["--validate", "grep -q label"], says: "command exited 1" },
])("a first chunk that fails $check.0 stops the job", async ({ check, says }, { box }) => {
  const endpoint = new Endpoint(box);
  writeFileSync(join(box.project, "schema.json"), '{"type":"object","required":["label"]}');
  writeItems(box, ["$(touch owned)", ...range(99).map((id) => `item ${id}`)]);
  endpoint.script = (prompt) =>
    prompt === "item 0" ? { text: '{"label":"ok"}' } : { text: prompt };

  const { code, stderr } = await box.spillway([
    ...endpoint.run("--concurrency 32 --retries 0"),
    ...check,
  ]);

  expect(code).toBe(1);
  expect(stderr).toMatch(new RegExp(`2 items of the first 10 failed.*${says}`));
  expect(endpoint.prompts.length).toBeLessThanOrEqual(10);
  expect(resultsOf(box)).toMatchObject([{ key: "2" }]);
  expect(existsSync(join(box.project, "owned"))).toBe(false);
});

test("a window that turns mid-run is planned anew, and each window stays under its own ceiling", async ({
  box,
}) => {
  const endpoint = new Endpoint(box);
  const setClock = movableClock(box);
  await setBudget(box, 20_000);
  writeItems(box, 40);
  endpoint.script = (_, count) => {
    if (count === 12) setClock(DAY);
  };

  const batch = await box.json(endpoint.run(`${PRICED} --concurrency 1`));

  expect(batch).toMatchObject({ state: "deferred", items: { done: 12 + 15 } });
  expect((await box.json(["budgets"])).budgets).toMatchObject([{ spent: 15 * 900 }]);
});

test.skipIf(process.platform === "win32")(
  "a full disk stops the batch, and a rerun finishes it",
  async ({ box }) => {
    const endpoint = new Endpoint(box);
    await setBudget(box, 1_000_000);
    writeItems(box, 60);

    // No file may grow past this size, which the store's log reaches some way in.
    const full = await box.run([
      "sh",
      "-c",
      'ulimit -f 2000; exec "$@"',
      "sh",
      ...box.cli,
      ...endpoint.run(PRICED),
    ]);

    expect(full).toMatchObject({ code: 1, stderr: expect.stringContaining("the disk is full") });
    expect(endpoint.prompts.length).toBeGreaterThan(0);
    expect((await ledgerOf(box)).length).toBeGreaterThanOrEqual(endpoint.prompts.length);
    expect((await box.spillway(endpoint.run(PRICED))).code).toBe(0);
    expect(resultsOf(box).map(({ key }) => key)).toEqual(keysUpTo(60));
  },
);

test("the same job started twice runs once", async ({ box }) => {
  const endpoint = new Endpoint(box);
  const release = endpoint.holdFrom(1);
  writeItems(box, 8);

  const twins = [1, 2].map(() => box.spillway(endpoint.run()));
  expect(await Promise.race(twins)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("already running"),
  });
  release();

  expect((await Promise.all(twins)).map(({ code }) => code)).toContain(0);
  expect(endpoint.prompts).toHaveLength(8);
});

test("Ctrl-C keeps the answer in flight, and cancel gives it up but leaves it billed", async ({
  box,
}) => {
  const endpoint = new Endpoint(box);
  const release = endpoint.holdFrom(3);
  writeItems(box, 8);

  const terminal = box.terminal([...box.cli, ...endpoint.run("--concurrency 1")]);
  await terminal.waitFor(/█░+ 2 of 8 done, 6 to go/);
  await expect.poll(() => endpoint.prompts).toHaveLength(3);
  terminal.type("\u0003");
  await terminal.waitFor("Pausing");
  release();
  await terminal.waitFor("nightly (paused): 3 of 8 done, 5 not run");

  endpoint.holdFrom(4);
  const resumed = box.spillway(["batch", "resume", "nightly"]);
  await expect.poll(() => endpoint.prompts).toHaveLength(4);
  const { total } = await box.json(["ledger"]);
  expect(total).toMatchObject({ ok: 2700, failed: 0, inFlight: 900 });
  await box.json(["batch", "cancel", "nightly"]);

  expect(await resumed).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("(cancelled): 3 of 8"),
  });
  expect((await ledgerOf(box)).at(-1)).toMatchObject({ idem_key: "4", status: "failed" });
  expect((await box.json(["ledger"])).total).toEqual({ ...total, failed: 900, inFlight: 0 });
});

test("only a named key is sent, and it is never stored, even when the server quotes it", async ({
  box,
}) => {
  const endpoint = new Endpoint(box);
  writeItems(box, 3);
  box.env.OPENAI_API_KEY = "sk-inherited";
  endpoint.script = () => ({
    status: 401,
    body: { error: { message: `${endpoint.requests.at(-1)?.headers.authorization} is wrong` } },
  });

  await box.spillway(endpoint.run());
  const { code, stderr } = await box.spillway(endpoint.run("--key-env MY_KEY"), {
    env: { MY_KEY: "sk-named" },
  });

  expect(endpoint.requests.map(({ headers }) => headers.authorization)).toEqual([
    undefined,
    "Bearer sk-named",
  ]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("401: Bearer [the key] is wrong")]);
  const stored = readdirSync(box.spillwayHome).filter((name) => name.includes(".db"));
  expect(
    stored.filter((name) => readFileSync(join(box.spillwayHome, name)).includes("sk-named")),
  ).toEqual([]);
});

test("a batch takes a proxy that is named without http://, as a reading does", async ({ box }) => {
  const endpoint = new Endpoint(box);
  writeItems(box, 1);
  const proxy = new URL(box.standIn.url).host;

  const batch = await box.json(endpoint.run(), { env: { HTTP_PROXY: proxy, HTTPS_PROXY: proxy } });

  expect(batch).toMatchObject({ state: "done" });
});
