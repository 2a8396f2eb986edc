import { GROK_SCOPE, grokSignIn } from "../sign-ins/grok.ts";
import type { Wiring } from "./contract.ts";
import { anyMadeUpName, FakeCli, jsonLines, printJson } from "./fake-cli.ts";

type Tokens = Record<string, { key: string } | undefined>;

export async function main(wiring: Wiring): Promise<void> {
  const cli = new FakeCli<Tokens>(grokSignIn, wiring, anyMadeUpName("grok"));

  if (cli.has("--version", "-v")) return cli.version("grok 1.0.41");
  if (cli.argv[0] === "login") return cli.login();
  if (cli.argv[0] === "models")
    return cli.models("Available models:\n  * grok-4.6 (default)\n  - grok-4.5");
  if (cli.argv[0] !== "agent") return cli.launch();

  for await (const { id, method } of jsonLines<{ id: number; method: string }>()) {
    printJson({
      jsonrpc: "2.0",
      id,
      ...(method === "_x.ai/billing" ? await billing(cli) : { result: {} }),
    });
  }
}

async function billing(cli: FakeCli<Tokens>): Promise<object> {
  await cli.beginUsage();
  const key = cli.tokens?.[GROK_SCOPE]?.key;
  if (!key) return { error: { code: -32_000, message: "Authentication required" } };

  const reply = await cli.get("/grok/v1/billing?format=credits", {
    authorization: `Bearer ${key}`,
  });
  return reply.ok
    ? { result: { ...((await reply.json()) as object), subscription_tier: "SuperGrok" } }
    : { error: { code: -32_603, message: "Internal error", data: `HTTP ${reply.status}` } };
}
