import { expect, test } from "vitest";
import { checkRule } from "#shared/rules/check-rule.ts";
import { anyGaugeReaches, BLANK_ACTIONS } from "#shared/rules/templates.ts";
import { launchOn, switchAction, watchProvider } from "./edits.ts";

const provider = (id, windows) => ({
  id,
  name: id,
  windows,
  pools: [{ id: `${id}-pool`, label: "Pool" }],
  families: [{ id: `${id}-big`, label: "Big", tier: "top" }],
  models: [{ id: `${id}-big-1`, label: "Big 1", family: `${id}-big`, efforts: ["low"] }],
  efforts: ["low"],
  accounts: [{ id: `${id}:work`, label: "Work" }],
  accountModel: "many",
  canMoveRunning: true,
});
const catalog = [provider("a", ["session"]), provider("b", ["weekly"]), provider("c", ["weekly"])];
const [a, b, c] = catalog;
const change = BLANK_ACTIONS["adjust-launch"];
const onA = (action, condition = {}) => ({
  name: "",
  enabled: true,
  condition: { ...anyGaugeReaches("a", 90), ...condition },
  action,
});

test("watching another provider leaves no account, group or window of the last", () => {
  const second = { window: "session", comparator: "drops-under", percent: 5 };
  const draft = onA(
    { ...BLANK_ACTIONS["reroute-account"], accountId: "a:work" },
    { accountId: "a:home", pool: "a-pool", window: "session", second },
  );

  const moved = watchProvider(draft, b, catalog);

  expect(checkRule(moved, catalog).problems).toEqual([]);
  expect(moved.condition).toMatchObject({ percent: 90, second: { window: "any", percent: 5 } });
});

test("a target on a third provider stays, and its table takes the new families", () => {
  const draft = onA({ ...change, provider: "c", model: "c-big-1", modelMap: [] });

  expect(watchProvider(draft, b, catalog).action).toMatchObject({
    provider: "c",
    model: "c-big-1",
    modelMap: [{ source: "b-big", targetModel: "c-big-1" }],
  });
});

test("a model of the provider that is no longer watched goes", () => {
  const moved = watchProvider(onA({ ...change, model: "a-big-1" }), b, catalog);

  expect(moved.action).toMatchObject({ provider: null, model: null });
});

test("another target asks again about deny rules", () => {
  const accepted = { ...change, provider: "b", model: "b-big-1", acceptTargetSettings: true };

  expect(launchOn(accepted, a, c)).toEqual({ ...change, provider: "c" });
});

test("another action keeps the scope, but not the leave to bill", () => {
  expect(switchAction({ ...change, scope: "webhook", allowPaid: true }, "reroute-account")).toEqual(
    {
      ...BLANK_ACTIONS["reroute-account"],
      scope: "webhook",
    },
  );
});
