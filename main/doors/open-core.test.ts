import { expect, onTestFinished, test } from "vitest";
import { aStore } from "#main/store/fixtures.ts";
import { operations } from "#shared/operations/table.ts";
import { openCore } from "./open-core.ts";

function aCore() {
  const core = openCore(aStore());
  onTestFinished(() => core.close());
  return core;
}

test("a prefix in FEATURES leads to every operation", async () => {
  const { dispatch } = aCore();
  const names = Object.keys(operations);
  // No operation allows this caller, so each is found and none is run.
  const replies = await Promise.all(names.map((name) => dispatch("nobody" as "cli", name, {})));

  expect(replies.map((reply) => !reply.ok && reply.error.message)).toEqual(
    names.map((name) => `"${name}" cannot be called from here.`),
  );
});

test.for(["nothing", "usage_nothing", "constructor"])("%s is no operation", async (name) => {
  expect(await aCore().dispatch("cli", name, {})).toMatchObject({ error: { code: "not-found" } });
});

test("a feature is started when it is first called, and only once", async () => {
  const { dispatch, loadAll, tasks } = aCore();
  await dispatch("cli", "activity_list", {});
  expect(tasks).toHaveLength(0);

  await Promise.all([dispatch("cli", "batch_list", {}), dispatch("cli", "batch_list", {})]);
  expect(tasks).toHaveLength(1);

  await loadAll();
  const count = tasks.length;
  await loadAll();
  expect(count).toBeGreaterThan(1);
  expect(tasks).toHaveLength(count);
});
