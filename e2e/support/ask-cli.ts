import type { Sandbox } from "./sandbox.ts";

type Env = Record<string, string>;

const lines = (...messages: object[]): string =>
  messages.map((message) => `${JSON.stringify(message)}\n`).join("");

const parseLines = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Asks `claude` for its gauges without Spillway in between. */
export async function askClaudeForUsage(box: Sandbox, env: Env = {}) {
  const formats = ["--input-format", "stream-json", "--output-format", "stream-json"];
  const request = { subtype: "get_usage", skip_behaviors: true };
  const claude = box.start(["claude", "-p", ...formats, "--verbose", "--no-session-persistence"], {
    env,
    input: lines({ type: "control_request", request_id: "1", request }),
    openStdin: true,
  });
  await claude.waitFor(/"control_response".*\n/);
  claude.stdin?.end();

  const replies = parseLines((await claude.done).stdout);
  return replies.find(({ type }) => type === "control_response").response.response;
}

/** Asks `codex` for its account and gauges without Spillway in between. */
export async function askCodexForUsage(box: Sandbox, env: Env = {}) {
  const codex = box.start(["codex", "app-server"], {
    env,
    input: lines(
      { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "0" } } },
      { method: "initialized" },
      { id: 2, method: "account/read", params: { refreshToken: false } },
      { id: 3, method: "account/rateLimits/read" },
    ),
    openStdin: true,
  });
  await codex.waitFor(/"id":2\b.*\n/);
  await codex.waitFor(/"id":3\b.*\n/);
  codex.stdin?.end();

  const replies = parseLines((await codex.done).stdout);
  const { result, error } = replies.find(({ id }) => id === 3);
  return { account: replies.find(({ id }) => id === 2).result.account, limits: result, error };
}
