import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { madeUpToken, type SignInFormat, writePrivate } from "./sign-in.ts";

const INTEGRATIONS: Record<string, string> = { go: "opencode-go", zai: "zai-coding-plan" };

/** The name is the plan, "go" or "zai". Each is added beside the keys that are there. */
export const opencodeSignIn: SignInFormat = {
  provider: "opencode",
  variable: null,
  defaultName: "go",
  defaultDir: ".local/share/opencode",
  defaultPlan: "pro",
  tokenFile: "auth.json",

  write({ name }, { home }) {
    const file = join(home, this.defaultDir, this.tokenFile);
    writePrivate(file, {
      ...(existsSync(file) && (JSON.parse(readFileSync(file, "utf8")) as object)),
      [INTEGRATIONS[name] ?? name]: { type: "api", key: madeUpToken("opencode", name) },
    });
  },
};
