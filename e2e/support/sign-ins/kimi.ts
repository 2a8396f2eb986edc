import { join } from "node:path";
import { madeUpToken, NEVER_MS, type SignInFormat, writePrivate } from "./sign-in.ts";

function format(domain: string, slot: string): SignInFormat {
  const config = `\
default_model = "kimi-code/kimi-for-coding"
telemetry = false

[providers."managed:kimi-code"]
type = "kimi"
api_key = ""
base_url = "https://api.${domain}/coding/v1"

[providers."managed:kimi-code".oauth]
storage = "file"
key = "oauth/${slot}"
oauth_host = "https://auth.${domain}"
${["kimi-for-coding", "k3"].map(modelTable).join("")}`;

  return {
    provider: "kimi",
    variable: "KIMI_CODE_HOME",
    defaultDir: ".kimi-code",
    defaultPlan: "",
    tokenFile: `credentials/${slot}.json`,

    write({ name }, { home, dir = join(home, ".kimi-code") }) {
      writePrivate(join(dir, "config.toml"), config);
      writePrivate(join(dir, this.tokenFile), kimiTokens(name));
    },
  };
}

function modelTable(model: string): string {
  return `
[models."kimi-code/${model}"]
provider = "managed:kimi-code"
model = "${model}"
max_context_size = 262144
capabilities = ["thinking", "tool_use"]
support_efforts = ["low", "high", "max"]
`;
}

export function kimiTokens(name: string, expiresAt = NEVER_MS): object {
  return {
    access_token: expiresAt > Date.now() ? madeUpToken("kimi", name) : "expired",
    refresh_token: madeUpToken("kimi-refresh", name),
    expires_at: Math.floor(expiresAt / 1000),
    expires_in: 900,
    scope: "kimi-code",
    token_type: "Bearer",
  };
}

export const kimiSignIn = format("kimi.ai", "kimi-code-env-0e4f99c69cc27850");
export const mainlandKimiSignIn = format("kimi.com", "kimi-code");
