import { join } from "node:path";
import { madeUpToken, type SignInFormat, writePrivate } from "./sign-in.ts";

/** The real `agy` uses the system's keyring. Only the fake one reads this file. */
export const antigravitySignIn: SignInFormat = {
  provider: "antigravity",
  command: "agy",
  variable: null,
  defaultDir: ".gemini/antigravity-cli",
  defaultPlan: "",
  tokenFile: "fake-keyring.json",

  write({ name }, { home }) {
    const token = madeUpToken("antigravity", name);
    writePrivate(join(home, this.defaultDir, this.tokenFile), { token });
  },
};
