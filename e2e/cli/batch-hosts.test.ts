import { Endpoint, movableClock, resultsOf, setBudget, writeItems } from "#e2e/support/batches.ts";
import { expect, testWithoutClis as test } from "#e2e/support/test.ts";
import { DAY } from "#shared/time.ts";

test("a deferred batch resumes once among several hosts, and only where its key is set", async ({
  box,
}) => {
  const endpoint = new Endpoint(box);
  const setClock = movableClock(box);
  const withKey = { env: { MY_KEY: "sk-test" } };
  const status = () => box.json(["batch", "status", "nightly"]);
  await setBudget(box, 20_000, { spent: 15_000 });
  writeItems(box, 12);
  expect(
    (await box.spillway(endpoint.run("--budget free --per-item 900 --key-env MY_KEY"), withKey))
      .code,
  ).toBe(75);
  setClock(DAY);

  box.start([...box.cli, "serve"]);
  await expect
    .poll(status)
    .toMatchObject({ state: "deferred", note: expect.stringContaining("MY_KEY") });
  expect(endpoint.prompts).toEqual([]);

  for (const _ of ["one", "another"]) box.start([...box.cli, "serve"], withKey);
  await expect.poll(status).toMatchObject({ state: "done" });
  expect(endpoint.prompts).toHaveLength(12);
  expect(resultsOf(box)).toHaveLength(12);
});

test("a host that is stopped leaves its batch for the next", async ({ box }) => {
  const endpoint = new Endpoint(box);
  const setClock = movableClock(box);
  endpoint.script = () => ({ status: 429 });
  writeItems(box, 6);
  await box.spillway(endpoint.run("--concurrency 1"));
  setClock(DAY);

  endpoint.holdFrom(4);
  const host = box.start([...box.cli, "serve"]);
  await expect.poll(() => endpoint.prompts).toHaveLength(4);
  host.kill("SIGTERM");
  await host.done;
  expect(await box.json(["batch", "status", "nightly"])).toMatchObject({
    state: "queued",
    items: { done: 2 },
  });

  endpoint.script = () => undefined;
  box.start([...box.cli, "serve"]);
  await expect.poll(() => resultsOf(box)).toHaveLength(6);
});
