import { mkdirSync } from "node:fs";
import { request } from "node:http";
import { homedir } from "node:os";
import { join } from "node:path";
import { askClaudeForUsage, askCodexForUsage } from "#e2e/support/ask-cli.ts";
import { createSandbox } from "#e2e/support/sandbox.ts";
import { expect, test } from "#e2e/support/test.ts";

test("a test process has a throwaway home and none of the developer's variables", () => {
  expect(homedir()).toContain("spillway-home-");
  expect(Object.keys(process.env).filter((name) => /^(npm_|USER$|PWD$)/.test(name))).toEqual([]);
});

test("the fake CLIs read their gauges from the stand-in", async ({ box }) => {
  const claude = box.signIn("claude", { session: 99 });
  const codex = box.signIn("codex", { name: "work", weekly: 41 });

  expect((await askClaudeForUsage(box)).rate_limits.five_hour.utilization).toBe(99);
  expect((await askCodexForUsage(box, codex.env)).limits.rateLimits.secondary.usedPercent).toBe(41);
  expect([claude.usageRequests().length, codex.usageRequests().length]).toEqual([1, 1]);
  expect(box.launches()).toEqual([]);
});

test("a launch is recorded, and ends as the test asks", async ({ box }) => {
  const work = box.signIn("claude", { name: "work" });
  box.fake(work, { exitCode: 7 });

  const result = await box.run(["claude", "-p", "--", "-v"], { env: work.env, input: "piped" });

  expect(result).toEqual({ code: 7, signal: null, stdout: "fake claude as work\n", stderr: "" });
  expect(box.launches()).toMatchObject([
    { account: "work", argv: ["-p", "--", "-v"], cwd: box.project, stdin: "piped", tty: false },
  ]);
});

test("a launch can run a command and die of a signal", async ({ box }) => {
  box.fake("claude", { run: ["codex"], dieOf: "SIGTERM" });

  expect(await box.run(["claude"], { input: "" })).toMatchObject({
    signal: "SIGTERM",
    stdout: "fake claude as nobody\nfake codex as nobody\n",
  });
});

test("a launch in a terminal sees a resize and Ctrl-C", async ({ box }) => {
  box.fake("codex", { waitFor: ["SIGINT"], exitCode: 3 });
  const terminal = box.terminal(["codex"]);
  await terminal.waitFor("waiting");

  terminal.resize(80, 24);
  await terminal.waitFor("got SIGWINCH");
  terminal.type("\x03");

  expect(await terminal.done).toEqual({ code: 3, signal: 0 });
  expect(box.launches()).toMatchObject([{ tty: true, stdin: null }]);
});

test("a fake sign-in names its user after the directory", async ({ box }) => {
  const env = { CODEX_HOME: join(box.home, "side") };
  mkdirSync(env.CODEX_HOME);

  await box.shell("codex login", { env });

  expect((await askCodexForUsage(box, env)).account.email).toBe("side@example.com");
});

test("disposing ends a hung call", async () => {
  const box = await createSandbox();
  box.fake("codex", { usage: "hang" });
  const input = '{"id":1,"method":"initialize"}\n{"id":2,"method":"account/rateLimits/read"}\n';
  const codex = box.start(["codex", "app-server"], { input, openStdin: true });
  await expect.poll(() => box.calls()).toMatchObject([{ kind: "usage" }]);

  await box.dispose();

  expect((await codex.done).signal).toBe("SIGKILL");
});

test("the proxy refuses an outside host, and disposing names it", async () => {
  const box = await createSandbox({ clis: "none" });

  const status = await new Promise((resolve) => {
    request(box.standIn.url, { method: "CONNECT", path: "outside.invalid:443" })
      .on("connect", (response) => resolve(response.statusCode))
      .end();
  });

  expect(status).toBe(403);
  await expect(box.dispose()).rejects.toThrow("outside.invalid");
});
