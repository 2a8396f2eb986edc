import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { onTestFinished } from "vitest";
import { BLOCK, rule, useRules } from "#e2e/support/rules.ts";
import { ageReadings } from "#e2e/support/store.ts";
import { expect, test } from "#e2e/support/test.ts";
import {
  addTeam,
  addTrigger,
  callWebhook,
  makeDue,
  RARELY,
  serve,
  webhookOf,
} from "#e2e/support/triggers.ts";
import { isAlive } from "#main/system/processes.ts";

const runs = async (box) => (await box.json(["runs", "list"])).runs;
const statuses = async (box) => (await runs(box)).map(({ status }) => status);
const runsTrigger = (triggerId) => ({ kind: "run-trigger", projectId: "project", triggerId });

async function read(box, account, gauges) {
  account.set(gauges);
  await ageReadings(box);
  await box.json(["usage", "--refresh"]);
}

async function stop(host) {
  host.kill("SIGTERM");
  expect((await host.done).code).toBe(0);
}

test("two hosts start a due schedule once, and one takes over the other's webhooks", async ({
  box,
}) => {
  box.signIn("claude");
  await addTrigger(box, "--schedule", RARELY, "--webhook");
  const first = await serve(box);
  const webhook = await webhookOf(box);
  const second = await serve(box);

  await makeDue(box);
  await first.waitFor('Run 1 of "Nightly": done');
  await stop(first);
  expect(await webhookOf(box)).toEqual(webhook);
  expect((await callWebhook(webhook)).status).toBe(202);
  await second.waitFor('Run 2 of "Nightly": done');

  expect(box.launches().map(({ env }) => env.SPILLWAY_ORIGIN)).toEqual(["scheduled", "webhook"]);
  expect(second.output()).not.toContain("not listening");
});

test("a blocked schedule notifies once in its window, whatever the host inherited", async ({
  box,
}) => {
  box.signIn("claude", { session: 95 });
  await addTrigger(box, "--schedule", RARELY);
  await useRules(box, rule("Curfew", { ...BLOCK, scope: "scheduled" }));
  const host = await serve(box, { SPILLWAY_BYPASS: "1" });

  for (const run of [1, 2]) {
    await makeDue(box);
    await host.waitFor(`Run ${run} of "Nightly": blocked`);
  }

  expect(host.output().match(/"Nightly" was blocked/g)).toHaveLength(1);
  expect(box.launches()).toEqual([]);
  expect((await box.json(["triggers", "run", "Nightly"])).status).toBe("done");
});

test("a run waits through a restart, and goes on from the agent that was blocked", async ({
  box,
}) => {
  box.signIn("claude");
  const codex = box.signIn("codex", { session: 95 });
  await addTeam(box);
  await box.json([
    "triggers",
    "save",
    "Nightly",
    "--team",
    "Pair",
    "--brief",
    "Go",
    "--wait",
    "--webhook",
  ]);
  await useRules(box, rule("Full", { ...BLOCK, scope: "webhook" }, { provider: "codex" }));
  const host = await serve(box);

  await callWebhook(await webhookOf(box), "issue 7");
  await host.waitFor('Run 1 of "Nightly": waiting');
  await stop(host);
  await Promise.all([serve(box), serve(box)]);
  await read(box, codex, { session: 0 });

  await expect.poll(() => statuses(box)).toEqual(["done"]);
  expect(box.launches().map(({ provider }) => provider)).toEqual(["claude", "codex"]);
  expect(box.launches()[1].argv.at(-1)).toMatch(/"issue 7"[^]*fake claude as default$/);
});

test("a rule runs its trigger once per window, across hosts and restarts", async ({ box }) => {
  const claude = box.signIn("claude", { session: 50 });
  await addTrigger(box);
  await useRules(box, rule("Recover", runsTrigger("nightly")));
  const hosts = await Promise.all([serve(box), serve(box)]);

  await read(box, claude, { session: 91 });
  await expect.poll(() => statuses(box)).toEqual(["done"]);
  await Promise.all(hosts.map(stop));
  await read(box, claude, { session: 93 });
  await serve(box);
  // Another gauge fires it anew, which shows that this host was judging all along.
  await read(box, claude, { weekly: 92 });

  await expect.poll(() => statuses(box)).toEqual(["done", "done"]);
  expect(box.launches().map(({ argv, env }) => [env.SPILLWAY_ORIGIN, argv.at(-1)])).toEqual([
    ["scheduled", "Tidy up\n\nA quota rule started this: Claude session is at 91%."],
    ["scheduled", "Tidy up\n\nA quota rule started this: Claude week is at 92%."],
  ]);
});

test("a chain of rules runs each rule once", async ({ box }) => {
  const claude = box.signIn("claude");
  box.fake("claude", { waitFor: ["SIGTERM"] });
  await addTrigger(box);
  await box.json(["triggers", "save", "Second", "--agent", "Bot", "--brief", "Carry on"]);
  await useRules(
    box,
    rule("A", runsTrigger("nightly")),
    rule("B", runsTrigger("second"), { window: "weekly", percent: 50 }),
  );
  const host = await serve(box);

  await read(box, claude, { session: 91 });
  await host.waitFor("Launching on Claude");
  await read(box, claude, { weekly: 60 });
  await expect.poll(() => box.launches()).toHaveLength(2);
  await box.json(["runs", "stop", "1"]);
  await host.waitFor('Run 1 of "Nightly": stopped');
  await read(box, claude, { weekly: 95 });

  await host.waitFor('Quota rule "A" started nothing');
  await stop(host);
  expect(box.launches().map(({ pid }) => isAlive(pid))).toEqual([false, false]);
  expect(await statuses(box)).toEqual(["stopped", "stopped"]);
});

test("a webhook takes only its own secret, and its payload stays data", async ({ box }) => {
  box.signIn("claude");
  await addTrigger(box, "--webhook");
  await box.json(["triggers", "save", "Other", "--agent", "Bot", "--brief", "x", "--webhook"]);
  const host = await serve(box);
  const [old, other] = [await webhookOf(box), await webhookOf(box, "Other")];
  const webhook = await box.json(["triggers", "webhook", "Nightly", "--renew"]);
  const body = "--model opus\n$(echo hi)";
  const signed = (secret) =>
    fetch(webhook.url, {
      method: "POST",
      body,
      headers: {
        "X-Hub-Signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
      },
    });

  const refused = await Promise.all([
    fetch(webhook.url, { method: "POST" }),
    callWebhook(old),
    callWebhook({ ...webhook, secret: other.secret }),
    signed(other.secret),
    fetch(webhook.url),
    callWebhook(webhook, "x".repeat(1024 * 1024 + 1)),
  ]);
  expect(refused.map(({ status }) => status)).toEqual([401, 401, 401, 401, 405, 413]);
  expect(await runs(box)).toEqual([]);

  expect(await (await signed(webhook.secret)).json()).toMatchObject({ runId: 1 });
  await host.waitFor('Run 1 of "Nightly": done');
  const [{ argv }] = box.launches();
  expect(argv.at(-2)).toBe("--");
  expect(argv.at(-1)).toMatch(/^Tidy up\n/);
  expect(argv.at(-1)).toContain(JSON.stringify(body));

  expect((await callWebhook(webhook, "x".repeat(1024 * 1024))).status).toBe(202);
  await host.waitFor('Run 2 of "Nightly": done');
  expect(box.launches()[1].stdin.length).toBeGreaterThan(1024 * 1024);
  expect(host.output()).not.toContain(webhook.secret);
});

test("a webhook refuses while it runs, past its rate and when off, and closes with the last one", async ({
  box,
}) => {
  box.signIn("claude");
  box.fake("claude", { waitFor: ["SIGTERM"] });
  await addTrigger(box, "--webhook");
  await serve(box);
  const webhook = await webhookOf(box);

  await box.json(["triggers", "save", "Nightly", "--no-enabled"]);
  expect((await callWebhook(webhook)).status).toBe(403);
  await box.json(["triggers", "save", "Nightly", "--enabled"]);
  const replies = await Promise.all(Array.from({ length: 60 }, () => callWebhook(webhook)));

  const byStatus = Object.groupBy(replies, ({ status }) => status);
  expect([202, 409, 429].map((status) => byStatus[status].length)).toEqual([1, 58, 1]);
  expect(Number(byStatus[429][0].headers.get("Retry-After"))).toBeGreaterThan(0);
  expect(await runs(box)).toMatchObject([{ status: "running", skipped: 58 }]);

  await box.json(["triggers", "remove", "Nightly"]);
  await expect.poll(() => callWebhook(webhook).catch(() => "closed")).toBe("closed");
});

test("a port that another program holds is reported", async ({ box }) => {
  const squatter = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void squatter.close());
  await once(squatter, "listening");
  const { port } = squatter.address();
  box.signIn("claude");
  await addTrigger(box, "--webhook");

  const host = box.start([...box.cli, "serve", "--webhook-port", String(port)]);

  await host.waitFor(`Webhooks are not listening. Port ${port} cannot be opened`);
  expect((await box.json(["triggers", "webhook", "Nightly"])).isListening).toBe(false);
});
