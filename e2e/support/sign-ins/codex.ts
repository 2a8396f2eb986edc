import { join } from "node:path";
import { NEVER_MS, type SignInFormat, unsignedJwt, writePrivate } from "./sign-in.ts";

const ID_PREFIX = "acct-";
export const CODEX_CLAIMS = "https://api.openai.com/auth";

export const codexAccountId = (name: string): string => ID_PREFIX + name;

export function nameInCodexAccountId(id: string): string | undefined {
  return id.startsWith(ID_PREFIX) ? id.slice(ID_PREFIX.length) : undefined;
}

// Turns go to "localhost": Codex switches to https for the host that its workspace names.
const offlineConfig = (standInUrl: string, project: string): string => `\
chatgpt_base_url = "${standInUrl}/backend-api"
openai_base_url = "${standInUrl.replace("127.0.0.1", "localhost")}/v1"
check_for_update_on_startup = false

[analytics]
enabled = false

[features]
apps = false
daemon_auto_start = false
enable_request_compression = false
plugins = false

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`;

export const codexSignIn: SignInFormat = {
  provider: "codex",
  variable: "CODEX_HOME",
  defaultDir: ".codex",
  defaultPlan: "plus",
  tokenFile: "auth.json",

  write({ name, email, plan }, { home, dir, project, standInUrl }) {
    const codexHome = dir ?? join(home, this.defaultDir);
    const token = unsignedJwt({
      email,
      exp: NEVER_MS / 1000,
      [CODEX_CLAIMS]: {
        chatgpt_plan_type: plan,
        chatgpt_account_id: codexAccountId(name),
        chatgpt_user_id: `user-${name}`,
      },
    });

    writePrivate(join(codexHome, "config.toml"), offlineConfig(standInUrl, project));
    writePrivate(join(codexHome, this.tokenFile), {
      auth_mode: "chatgpt",
      OPENAI_API_KEY: null,
      last_refresh: new Date().toISOString(),
      tokens: {
        id_token: token,
        access_token: token,
        refresh_token: `made-up-refresh-${name}`,
        account_id: codexAccountId(name),
      },
    });
  },
};
