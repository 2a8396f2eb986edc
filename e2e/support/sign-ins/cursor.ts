import { join } from "node:path";
import { NEVER_MS, type SignInFormat, unsignedJwt, writePrivate } from "./sign-in.ts";

export function nameInCursorToken(token: string): string | undefined {
  const claims = Buffer.from(token.split(".")[1] ?? "", "base64url").toString();
  return /"auth0\|user_([^"]+)"/.exec(claims)?.[1];
}

export const cursorSignIn: SignInFormat = {
  provider: "cursor",
  command: "cursor-agent",
  variable: null,
  defaultDir: process.platform === "darwin" ? ".cursor" : ".config/cursor",
  defaultPlan: "",
  tokenFile: "auth.json",

  write({ name, email }, { home }) {
    const token = unsignedJwt({ sub: `auth0|user_${name}`, exp: NEVER_MS / 1000 });
    writePrivate(join(home, this.defaultDir, this.tokenFile), {
      accessToken: token,
      refreshToken: token,
    });
    writePrivate(join(home, ".cursor/cli-config.json"), { authInfo: { email } });
  },
};
