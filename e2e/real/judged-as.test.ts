import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { BLOCK, rule, TO_CODEX, useRules, useShims } from "#e2e/support/rules.ts";
import { expect, realTest as test } from "#e2e/support/test.ts";

function save(box, path, settings) {
  const file = join(box.home, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(settings));
}

test("a full Fable week blocks just the launches that Claude would send to Fable", async ({
  box,
}) => {
  const claude = box.signIn("claude", { models: { Fable: 100 } });
  await useRules(box, rule("Stop", BLOCK));
  await useShims(box);

  for (const [settings, env, family] of [
    [{ model: "sonnet" }, {}, "sonnet"],
    [{ model: "fable" }, {}, "fable"],
    [{ model: "fable" }, { ANTHROPIC_MODEL: "haiku" }, "haiku"],
    [{ model: "sonnet", env: { ANTHROPIC_DEFAULT_SONNET_MODEL: "claude-fable-5-2" } }, {}, "fable"],
  ]) {
    save(box, ".claude/settings.json", settings);
    const { code } = await box.shell("claude -p hi", { env });
    if (code !== 0) await box.shell("SPILLWAY_BYPASS=1 claude -p hi", { env });
    expect([code, claude.turns().at(-1).model]).toEqual([
      family === "fable" ? 75 : 0,
      expect.stringContaining(family),
    ]);
  }
});

test("a resumed conversation is judged by the model that it goes on with", async ({ box }) => {
  const claude = box.signIn("claude", { models: { Fable: 100 } });
  await useRules(box, rule("Stop", BLOCK));
  await useShims(box);

  for (const [begun, saved, code] of [
    ["fable", "sonnet", 75],
    ["sonnet", "fable", 0],
  ]) {
    save(box, ".claude/settings.json", { model: saved });
    await box.shell(`SPILLWAY_BYPASS=1 claude -p --model ${begun} hi`);
    expect(await box.shell("claude -p -c again")).toMatchObject({ code });
    await box.shell("SPILLWAY_BYPASS=1 claude -p -c again");
    expect(claude.turns().at(-1).model).toContain(begun);
  }
});

test("Codex's terminal resumes on the conversation's model, and `exec` on the saved one", async ({
  box,
}) => {
  const codex = box.signIn("codex");
  const judged = async (...args) => (await box.json(["explain", "--", "codex", ...args])).model;
  const saved = ["-c", "model=gpt-saved"];
  await box.shell("codex exec -m gpt-begun hi");

  const resume = ["resume", "--last", "--include-non-interactive", "--no-daemon"];
  const terminal = box.terminal(["codex", ...resume]);
  await terminal.waitFor("gpt-begun");
  await terminal.dispose();
  expect(await judged(...resume)).toBe("gpt-begun");
  expect(await judged(...resume, ...saved)).toBe("gpt-saved");
  expect(await judged("exec", "resume", "--last", "hi")).toBeNull();
  await box.shell("codex exec resume --last hi");
  expect(codex.turns().map(({ model }) => model === "gpt-begun")).toEqual([true, false]);
});

test("a rule's model and effort hold against the `env` of the settings", async ({ box }) => {
  const claude = box.signIn("claude", { session: 95 });
  save(box, ".claude/settings.json", {
    env: { ANTHROPIC_DEFAULT_SONNET_MODEL: "claude-fable-5-2", CLAUDE_CODE_EFFORT_LEVEL: "max" },
  });
  await useRules(box, rule("Lighter", { kind: "adjust-launch", model: "sonnet", effort: "low" }));

  await box.spillway(["run", "--", "claude", "-p", "hi"]);
  expect(claude.turns()).toMatchObject([
    { model: expect.stringContaining("sonnet"), effort: "low" },
  ]);
});

test("a launch with another account's token is answered by that account", async ({ box }) => {
  box.signIn("claude", { session: 99 });
  box.signIn("codex");
  await useRules(box, rule("Overflow", TO_CODEX));

  const env = { CLAUDE_CODE_OAUTH_TOKEN: "made-up-access-work" };
  const { stdout } = await box.spillway(["run", "--", "claude", "-p", "hi"], { env });
  expect(stdout).toBe("Reply from claude:work\n");
});

test("a declined key leaves the terminal to the rules, though `-p` would bill it", async ({
  box,
}) => {
  box.signIn("claude", { session: 99 });
  const key = "sk-ant-made-up-0123456789abcdefghij";
  const state = JSON.parse(readFileSync(join(box.home, ".claude.json"), "utf8"));
  save(box, ".claude.json", { ...state, customApiKeyResponses: { rejected: [key.slice(-20)] } });
  await useRules(box, rule("Stop", BLOCK));
  await useShims(box);
  Object.assign(box.env, { ANTHROPIC_API_KEY: key, CLAUDE_CODE_MAX_RETRIES: "0" });

  await box.terminal(["sh", "-c", "claude hi"]).waitFor("launch blocked");
  await box
    .terminal(["sh", "-c", "SPILLWAY_BYPASS=1 claude hi"])
    .waitFor("Reply from claude:default");
  await box.shell("claude -p hi");
  expect(box.standIn.requests.some(({ headers }) => headers["x-api-key"] === key)).toBe(true);
});

test("a gauge is read through a proxy that only the settings name", async ({ box }) => {
  box.signIn("claude", { session: 42 });
  const { HTTPS_PROXY, NODE_EXTRA_CA_CERTS } = box.env;
  save(box, ".claude/settings.json", { env: { HTTPS_PROXY, NODE_EXTRA_CA_CERTS } });

  // The shell names a proxy that refuses all, so that a miss stays on this machine.
  await using deadEnd = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(deadEnd, "listening");
  const { accounts } = await box.json(["usage"], {
    env: {
      HTTPS_PROXY: `http://127.0.0.1:${deadEnd.address().port}`,
      NODE_EXTRA_CA_CERTS: undefined,
    },
  });
  expect(accounts[0].gauges[0].usedPercent).toBe(42);
});
