import { readFileSync } from "node:fs";
import { join } from "node:path";
import { madeUpToken, type SignInFormat, writePrivate } from "./sign-in.ts";

const HOST = "https://github.com";

/** The CLI takes only a token that begins as GitHub's do. */
export function copilotToken(name: string): string {
  return `gho_${madeUpToken("copilot", name)}`;
}

export const copilotSignIn: SignInFormat = {
  provider: "copilot",
  variable: "COPILOT_HOME",
  defaultDir: ".copilot",
  defaultPlan: "individual",
  tokenFile: "config.json",

  write({ name: login }, { home, dir, project }) {
    const isDefault = dir === undefined;
    writePrivate(join(dir ?? join(home, this.defaultDir), this.tokenFile), {
      authTokens: { [`${HOST}:${login}`]: { token: copilotToken(login) } },
      loggedInUsers: [{ host: HOST, login }],
      lastLoggedInUser: { host: HOST, login },
      ...(isDefault && { trustedFolders: [project] }),
    });
  },
};

/** Leaves the file as it is on a desktop: it names the login, and holds no token. */
export function keepTokenInKeyring({ dir }: { dir: string }): void {
  const file = join(dir, copilotSignIn.tokenFile);
  writePrivate(file, { ...JSON.parse(readFileSync(file, "utf8")), authTokens: undefined });
}
