import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

interface Identity {
  /** Carried in the made-up tokens, which is how the stand-in tells accounts apart. */
  name: string;
  email: string;
  plan: string;
}

interface Place {
  home: string;
  /** The account's directory; undefined for the CLI's default one. */
  dir: string | undefined;
  /** The folder that the CLI is to trust. */
  project: string;
  standInUrl: string;
}

/** How one maker's CLI keeps a sign-in on disk. */
export interface SignInFormat {
  provider: string;
  /** Where it differs from the provider's id. */
  command?: string;
  /** The variable that names an account's directory, if the CLI has one. */
  variable: string | null;
  /** Where it is not "default". */
  defaultName?: string;
  /** Under the home folder. */
  defaultDir: string;
  defaultPlan: string;
  /** The file, in the account's directory, without which the CLI is signed out. */
  tokenFile: string;
  write(identity: Identity, place: Place): void;
}

/** The first day of 2100, so that no CLI tries to renew a token. */
export const NEVER_MS = Date.UTC(2100, 0, 1);

export function writePrivate(path: string, content: string | object): void {
  mkdirSync(dirname(path), { recursive: true });
  const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
  writeFileSync(path, text, { mode: 0o600 });
}

export function madeUpToken(kind: string, name: string): string {
  return `made-up.${kind}.${name}`;
}

export function nameInMadeUpToken(kind: string, token: string): string | undefined {
  return token.split(madeUpToken(kind, ""))[1];
}

export function unsignedJwt(claims: object): string {
  const encode = (part: object): string => Buffer.from(JSON.stringify(part)).toString("base64url");
  return `${encode({ alg: "none", typ: "JWT" })}.${encode(claims)}.made-up`;
}
