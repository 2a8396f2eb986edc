import { cursorSignIn, nameInCursorToken } from "../sign-ins/cursor.ts";
import type { Wiring } from "./contract.ts";
import { FakeCli } from "./fake-cli.ts";

const MODELS = `Available models

auto - Auto (current, default)
composer-2.5 - Composer 2.5
claude-opus-5-5-high - Claude Opus 5.5 1M High
gpt-5.5-high - GPT-5.5 1M High`;

export async function main(wiring: Wiring): Promise<void> {
  const cli = new FakeCli<{ accessToken: string }>(cursorSignIn, wiring, ({ accessToken }) =>
    nameInCursorToken(accessToken),
  );

  if (cli.has("--version", "-v")) return cli.version("2026.09.28");
  if (cli.argv[0] === "login") return cli.login();
  return cli.argv[0] === "models" ? cli.models(MODELS) : cli.launch();
}
