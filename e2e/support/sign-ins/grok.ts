import { join } from "node:path";
import { madeUpToken, NEVER_MS, type SignInFormat, writePrivate } from "./sign-in.ts";

const CLIENT_ID = "b1a00492-073a-47ea-816f-4c329264a828";
export const GROK_SCOPE = `https://auth.x.ai::${CLIENT_ID}`;

export const grokSignIn: SignInFormat = {
  provider: "grok",
  variable: "GROK_HOME",
  defaultDir: ".grok",
  defaultPlan: "SuperGrok",
  tokenFile: "auth.json",

  write({ name, email }, { home, dir }) {
    writePrivate(join(dir ?? join(home, this.defaultDir), this.tokenFile), {
      [GROK_SCOPE]: {
        key: madeUpToken("grok", name),
        auth_mode: "oidc",
        create_time: new Date().toISOString(),
        user_id: `user-${name}`,
        email,
        refresh_token: `made-up-refresh-${name}`,
        expires_at: new Date(NEVER_MS).toISOString(),
        oidc_issuer: "https://auth.x.ai",
        oidc_client_id: CLIENT_ID,
      },
    });
  },
};
