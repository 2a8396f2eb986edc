import { spawnSync } from "node:child_process";
import { antigravitySignIn } from "../sign-ins/antigravity.ts";
import type { Wiring } from "./contract.ts";
import { anyMadeUpName, FakeCli, printJson } from "./fake-cli.ts";

const MODELS = `Fetching available models...
gemini-3.8-flash-high\tGemini 3.8 Flash (High)
gemini-3.1-pro-high\tGemini 3.1 Pro (High)
claude-opus-4-6-thinking\tClaude Opus 4.6 (Thinking)`;

export async function main(wiring: Wiring): Promise<void> {
  const cli = new FakeCli<{ token: string }>(
    antigravitySignIn,
    wiring,
    anyMadeUpName("antigravity"),
  );

  if (cli.has("--version")) return cli.version("1.5.4");
  if (cli.argv[0] === "models") return cli.models(MODELS);
  if (!cli.has("/usage")) return cli.launch();

  await cli.beginUsage();
  if (cli.tokens) {
    const reply = await cli.get("/fake-agy/usage", { authorization: cli.tokens.token });
    return console.log(await reply.text());
  }
  // As the real one does, on every run while it is signed out.
  spawnSync("xdg-open", ["a-sign-in-page"]);
  console.error("Authentication required");
  printJson({ status: "ERROR", error: "authentication failed or timed out" });
  process.exitCode = 1;
}
