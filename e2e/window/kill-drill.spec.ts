import { watch } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { App, expect, test } from "#e2e/support/app.ts";
import { BLOCK, rule, useRules } from "#e2e/support/rules.ts";
import { withStore } from "#e2e/support/store.ts";

const ROUNDS = Number(process.env.SPILLWAY_TEST_ROUNDS ?? 10);

/** Saves ever higher numbers as a rule's name, and logs each that is acknowledged. */
async function writeForEver(first) {
  for (let number = first; ; number++) {
    const reply = JSON.parse(
      await window.spillway.call("quota_rules_save", { ruleId: "app", name: `${number}` }),
    );
    console.info(reply.ok ? `saved ${number}` : reply.error.message);
  }
}

async function killAppWhileItWrites(box, first, delay) {
  const app = await App.launch(box);
  await app.page.locator("footer").waitFor();
  let acknowledged = 0;
  app.page.on("console", (line) => {
    acknowledged = Number(/^saved (\d+)$/.exec(line.text())?.[1] ?? acknowledged);
  });
  app.page.evaluate(writeForEver, first).catch(() => {});

  await expect.poll(() => acknowledged, { intervals: [5] }).toBeGreaterThanOrEqual(first);
  await sleep(delay);
  const closed = app.electron.waitForEvent("close");
  app.electron.process().kill("SIGKILL");
  await closed;
  return acknowledged;
}

/** The write is a sliver of the command's life, so the kill waits for the write to begin. */
async function killCommandWhileItWrites(box, number, delay) {
  const command = box.start([...box.cli, "rules", "save", "--id", "cli", `{"name":"${number}"}`]);
  const watcher = watch(box.spillwayHome, (_, file) => {
    if (file.startsWith("rules-spare")) setTimeout(() => command.kill("SIGKILL"), delay);
  });
  const { stdout, signal } = await command.done;
  watcher.close();
  return { isAcknowledged: stdout !== "", wasKilled: signal === "SIGKILL" };
}

test(`${ROUNDS} kills each of the app and the command lose no acknowledged write`, async ({
  box,
}) => {
  test.setTimeout(60_000 + ROUNDS * 30_000);
  box.signIn("claude");
  await useRules(box, { ...rule("app", BLOCK), name: "0" }, { ...rule("cli", BLOCK), name: "0" });
  const stored = async () => (await box.json(["rules", "export"])).map(({ name }) => Number(name));

  const tally = { byApp: 0, killed: 0, beforeCommit: 0 };
  let [app, cli] = [0, 0];
  for (let round = 1; round <= ROUNDS; round++) {
    const acknowledged = await killAppWhileItWrites(box, app + 1, (round * 137) % 400);
    const command = await killCommandWhileItWrites(box, round, 2 ** (round % 8) - 1);
    tally.byApp += acknowledged - app;

    const before = cli;
    [app, cli] = await stored();
    expect(app).toBeGreaterThanOrEqual(acknowledged);
    expect(command.isAcknowledged ? [round] : [round, before]).toContain(cli);
    expect(await withStore(box, (db) => db.prepare("PRAGMA integrity_check").get())).toEqual({
      integrity_check: "ok",
    });
    tally.killed += Number(command.wasKilled);
    tally.beforeCommit += Number(cli !== round);
  }

  expect(tally.killed).toBeGreaterThan(0);
  console.log(
    `The app was killed ${ROUNDS} times amid ${tally.byApp} acknowledged writes.`,
    `The command was killed ${tally.killed} times, ${tally.beforeCommit} of them before its commit.`,
  );
});
