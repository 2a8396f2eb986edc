import { BLOCK, rule, useRules, useShims } from "#e2e/support/rules.ts";
import { ageReadings } from "#e2e/support/store.ts";
import { expect, realTest as test } from "#e2e/support/test.ts";

test("with the usage service out of reach a launch starts, a block holds, and usage says why it is stale", async ({
  box,
}) => {
  box.signIn("claude");
  box.signIn("codex", { session: 95 });
  await useRules(box, rule("claude", BLOCK), rule("codex", BLOCK, { provider: "codex" }));
  await useShims(box);
  await ageReadings(box);
  box.standIn.route("GET", /usage/, ({ response }) => void response.destroy());

  expect(await box.shell("claude -p hi")).toMatchObject({
    code: 0,
    stdout: "Reply from claude:default\n",
  });
  expect(await box.shell("codex exec hi")).toMatchObject({ code: 75 });
  const { accounts } = await box.json(["usage", "--refresh"]);
  expect(accounts.find(({ id }) => id === "codex:default")).toMatchObject({
    status: "stale",
    failure: { kind: "unreachable" },
    gauges: [{ usedPercent: 95 }, {}],
  });
});
