import { connectMcp } from "#e2e/support/mcp-client.ts";
import { ntfyStandIn } from "#e2e/support/stand-in/ntfy.ts";
import { expect, test } from "#e2e/support/test.ts";

test("a rule that acts and a gauge that fills each reach the topic once, as text", async ({
  box,
}) => {
  const ntfy = ntfyStandIn(box.standIn, "tk_secret");
  const mcp = await connectMcp(box);
  const name = "Été — «stop» 🛑";
  await mcp.call("quota_rules_save", {
    name,
    condition: { provider: "claude", percent: 90 },
    action: { kind: "block-launch" },
  });
  await box.json(["phone", "alerts", "set", ntfy.topicUrl, "--token-stdin"], {
    input: "tk_secret\n",
  });
  box.signIn("claude", { session: 91 });

  box.start([...box.cli, "serve"]);
  box.start([...box.cli, "serve"]);
  await expect.poll(() => ntfy.messages).toHaveLength(2);
  await box.json(["phone", "alerts", "test"]);

  expect(ntfy.messages).toMatchObject([
    { topic: "mine", title: expect.stringContaining("91%"), priority: 3 },
    { topic: "mine", title: `Quota rule "${name}" is acting`, priority: 4 },
    { topic: "mine", title: "Spillway" },
  ]);
  const seenByOthers = JSON.stringify([
    await mcp.call("settings_get"),
    await box.json(["activity"]),
  ]);
  expect(seenByOthers).not.toContain("/mine");
  expect(seenByOthers + JSON.stringify(await box.json(["phone"]))).not.toContain("tk_secret");
  await mcp.close();
});

test("an alert that could not be sent is said to be so, and is sent later", async ({ box }) => {
  const ntfy = ntfyStandIn(box.standIn);
  ntfy.failWith = 503;
  await box.json(["phone", "alerts", "set", ntfy.topicUrl]);
  box.signIn("claude", { session: 85 });
  const failure = async () => (await box.json(["phone"])).alerts.failure;

  const host = box.start([...box.cli, "serve"]);
  await expect.poll(failure).toContain("HTTP 503");
  host.kill();
  await host.done;
  ntfy.failWith = null;
  box.start([...box.cli, "serve"]);

  await expect.poll(failure).toBeNull();
  expect(ntfy.messages).toMatchObject([{ title: expect.stringContaining("85%") }]);
});

test("the test says what is wrong, and a token stays with its topic", async ({ box }) => {
  const ntfy = ntfyStandIn(box.standIn, "tk_secret");
  box.standIn.route("POST", "/site/", ({ send }) => send(200, "<html>Welcome</html>"));
  const set = (topic: string, input?: string) =>
    box.spillway(["phone", "alerts", "set", topic, ...(input ? ["--token-stdin"] : [])], { input });
  const tried = async () => (await box.spillway(["phone", "alerts", "test"])).stderr;

  expect(await tried()).toContain("No ntfy topic");
  await set(ntfy.topicUrl, "tk_secret");
  await set(ntfy.topicUrl);
  expect(await tried()).toBe("");

  await set(`${box.standIn.url}/site/mine`);
  expect(await tried()).toContain("did not answer as an ntfy server does");
  expect(box.standIn.requests.at(-1)?.headers.authorization).toBeUndefined();

  await set(ntfy.topicUrl);
  expect(await tried()).toContain("wants an access token");
  expect((await set("http://ntfy.example/mine", "tk_secret")).stderr).toContain("in the clear");
});
