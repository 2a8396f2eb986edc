import { delimiter, join } from "node:path";
import type { ProviderName } from "./makers.ts";
import type { Sandbox, SignedIn, SignInOptions } from "./sandbox.ts";

export const BLOCK = { kind: "block-launch" };
export const REDIRECT = { kind: "reroute-account" };
export const TO_CODEX = { kind: "adjust-launch", provider: "codex" };

/** A rule named after its id, on Claude at 90 % unless `condition` says otherwise. */
export function rule(id: string, action: object, condition: object = {}): object {
  return { id, name: id, condition: { provider: "claude", percent: 90, ...condition }, action };
}

/** Stores these rules, and reads every account, so that no launch has to race a slow first reading. */
export async function useRules(box: Sandbox, ...rules: object[]): Promise<void> {
  await box.json(["rules", "import", JSON.stringify(rules)]);
  await box.json(["usage"]);
}

/** Signs a further account in, and tells Spillway of it. */
export async function addAccount(
  box: Sandbox,
  provider: ProviderName,
  options: SignInOptions & { name: string },
): Promise<SignedIn> {
  const account = box.signIn(provider, options);
  await box.json(["accounts", "add", provider, options.name, "--dir", account.dir]);
  return account;
}

/** Installs the shims and puts them first on the sandbox's PATH. Returns their folder. */
export async function useShims(box: Sandbox): Promise<string> {
  const directory = join(box.home, "our shims");
  await box.json(["shims", "install", "--dir", directory]);
  box.env.PATH = directory + delimiter + box.env.PATH;
  return directory;
}
