import { copilotSignIn } from "../sign-ins/copilot.ts";
import type { Wiring } from "./contract.ts";
import { anyMadeUpName, FakeCli } from "./fake-cli.ts";

interface State {
  authTokens?: Record<string, { token: string }>;
}

export async function main(wiring: Wiring): Promise<void> {
  const cli = new FakeCli<State>(copilotSignIn, wiring, anyMadeUpName("copilot"));

  if (cli.has("--version", "-v")) return cli.version("GitHub Copilot CLI 1.0.102.");
  if (cli.argv[0] === "login") return cli.login();
  if (!cli.has("--server")) return cli.launch();

  // A caller sends one request at a time, and each in one piece.
  for await (const piece of process.stdin) {
    const request = String(piece).split("\r\n\r\n")[1] ?? "";
    const { id, method } = JSON.parse(request) as { id: number; method: string };
    const result = await (method === "models.list" ? models(cli) : currentAuth(cli));
    const reply = JSON.stringify({ jsonrpc: "2.0", id, result });
    process.stdout.write(`Content-Length: ${Buffer.byteLength(reply)}\r\n\r\n${reply}`);
  }
}

async function models(cli: FakeCli<State>): Promise<object> {
  cli.record("models");
  type Listing = { data: { id: string; capabilities: { supports: Record<string, unknown> } }[] };
  const { data } = (await (await cli.get("/copilot/models", {})).json()) as Listing;
  return {
    models: data.map(({ id, capabilities }) => ({
      id,
      supportedReasoningEfforts: capabilities.supports.reasoning_effort,
    })),
  };
}

async function currentAuth(cli: FakeCli<State>): Promise<object> {
  await cli.beginUsage();
  const [stored] = Object.values(cli.tokens?.authTokens ?? {});
  if (!stored) return {};

  const authorization = `Bearer ${stored.token}`;
  const reply = await cli.get("/copilot_internal/user", { authorization });
  if (!reply.ok) return { authErrors: [`Failed to fetch OAuth user login (${reply.status})`] };

  const copilotUser = (await reply.json().catch(() => null)) as { login?: string } | null;
  const login = copilotUser?.login;
  return { authInfo: { type: "user", host: "https://github.com", login, copilotUser } };
}
