import { spawnSync } from "node:child_process";
import { existsSync, fstatSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { isatty } from "node:tty";
import { keychainItem, putAway } from "../sign-ins/keychain.ts";
import { nameInMadeUpToken, type SignInFormat } from "../sign-ins/sign-in.ts";
import { ask, type Reply } from "./ask.ts";
import type { Behaviour, Behaviours, Call, Wiring } from "./contract.ts";

const REPORTED_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR2", "SIGWINCH"] as const;
const SILENT_STDIN_MS = 3000;

export function readJson<T>(path: string): T | undefined {
  return existsSync(path) ? (JSON.parse(readFileSync(path, "utf8")) as T) : undefined;
}

export function replaceJson(path: string, value: unknown): void {
  const draft = `${path}.${process.pid}.draft`;
  writeFileSync(draft, JSON.stringify(value), { mode: 0o600 });
  renameSync(draft, path);
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value));
}

export async function* jsonLines<T>(): AsyncGenerator<T> {
  for await (const line of createInterface({ input: process.stdin })) {
    if (line.trim()) yield JSON.parse(line) as T;
  }
}

/** One run of a fake program: the part that is the same for every maker. */
export class FakeCli<Tokens> {
  readonly argv = process.argv.slice(2);
  /** Undefined when the provider's variable is unset. */
  readonly namedDir: string | undefined;
  readonly dir: string;
  /** The token file; undefined when signed out. */
  readonly tokens: Tokens | undefined;
  readonly #format: SignInFormat;
  readonly #wiring: Wiring;
  readonly #account: string | null;
  readonly #behaviour: Behaviour;

  constructor(format: SignInFormat, wiring: Wiring, nameIn: (t: Tokens) => string | undefined) {
    this.#format = format;
    this.#wiring = wiring;
    this.namedDir = (format.variable && process.env[format.variable]) || undefined;
    this.dir = this.namedDir ?? join(homedir(), format.defaultDir);
    const item = keychainItem(wiring.stateDir, format, this.namedDir);
    this.tokens =
      (process.env.SSH_CONNECTION ? undefined : readJson<Tokens>(item)) ??
      readJson<Tokens>(join(this.dir, format.tokenFile));
    this.#account = (this.tokens && nameIn(this.tokens)) ?? null;

    const behaviours = readJson<Behaviours>(join(wiring.stateDir, "behaviour.json"));
    this.#behaviour = behaviours?.[this.dir] ?? behaviours?.[format.provider] ?? {};
  }

  /** Whether one of these is given as an option, and not as part of the prompt. */
  has(...flags: string[]): boolean {
    const end = this.argv.indexOf("--");
    return this.argv.slice(0, end < 0 ? undefined : end).some((arg) => flags.includes(arg));
  }

  record(kind: Call["kind"], stdin: string | null = null): void {
    const call: Call = {
      kind,
      provider: this.#format.provider,
      account: this.#account,
      dir: this.dir,
      argv: this.argv,
      env: process.env,
      cwd: process.cwd(),
      pid: process.pid,
      stdin,
      tty: isatty(0) && isatty(1),
    };
    const order = String(process.hrtime.bigint()).padStart(24, "0");
    replaceJson(join(this.#wiring.stateDir, "calls", `${order}-${process.pid}.json`), call);
  }

  version(line: string): void {
    this.record("version");
    console.log(this.#behaviour.version ?? line);
  }

  help(options: string): void {
    this.record("help");
    console.log(this.#behaviour.help ?? options);
  }

  models(listing: string): void {
    this.record("models");
    console.log(listing);
  }

  login(): void {
    this.record("login");
    const name = this.namedDir ? basename(this.dir) : (this.#format.defaultName ?? "default");
    const { login = { name } } = this.#behaviour;
    if (login === "fail") {
      console.error("Login failed.");
      process.exitCode = 1;
      return;
    }
    this.#format.write(
      { name: login.name, email: `${login.name}@example.com`, plan: this.#format.defaultPlan },
      { ...this.#wiring, home: homedir(), dir: this.namedDir },
    );
    putAway(this.#wiring.stateDir, this.#format, { dir: this.dir, named: this.namedDir });
    console.log("Login successful.");
  }

  /** Records a usage call. Comes back only when the test wants it answered. */
  async beginUsage(): Promise<void> {
    this.record("usage");
    switch (this.#behaviour.usage) {
      case "hang":
        return this.#stayUntil(new Promise(() => {}));
      case "garbage":
        console.log('<html>Service unavailable</html>\n{"half":');
        return process.exit(0);
      case "crash":
        console.error("The fake CLI crashed, as the test asked.");
        return process.exit(1);
      case undefined:
    }
  }

  get(path: string, headers: Record<string, string>): Promise<Reply> {
    return ask(this.#wiring.standInUrl + path, headers);
  }

  post(path: string, body: object, headers: Record<string, string>): Promise<Reply> {
    const asJson = { ...headers, "content-type": "application/json" };
    return ask(this.#wiring.standInUrl + path, asJson, JSON.stringify(body));
  }

  get chats(): boolean {
    return this.#behaviour.chats ?? false;
  }

  async launch(): Promise<void> {
    const { exitCode = 0, dieOf, waitFor, run, stdout = "", stderr = "" } = this.#behaviour;
    const stdin = await pipedInput();
    // Listening comes first: a test may signal as soon as it sees the record.
    const signalled = waitFor && reportSignalsUntil(waitFor);
    this.record("launch", stdin);

    console.log(`fake ${this.#format.provider} as ${this.#account ?? "nobody"}`);
    process.stdout.write(stdout);
    process.stderr.write(stderr);
    process.exitCode = exitCode;

    if (run?.[0]) {
      process.exitCode = spawnSync(run[0], run.slice(1), { stdio: "inherit" }).status ?? 1;
    }
    if (signalled) {
      console.log("waiting");
      await this.#stayUntil(signalled);
    }
    if (dieOf) {
      process.removeAllListeners(dieOf);
      process.kill(process.pid, dieOf);
    }
  }

  /** A fake that has left its parent's process group still ends with its sandbox. */
  async #stayUntil(done: Promise<void>): Promise<void> {
    const watch = setInterval(() => existsSync(this.#wiring.stateDir) || process.exit(1), 200);
    await done;
    clearInterval(watch);
  }
}

function reportSignalsUntil(endings: NodeJS.Signals[]): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of new Set([...REPORTED_SIGNALS, ...endings])) {
      process.on(signal, () => {
        console.log(`got ${signal}`);
        if (endings.includes(signal)) resolve();
      });
    }
  });
}

/** Like Claude Code, gives up on a pipe that is open and silent. */
async function pipedInput(): Promise<string | null> {
  if (fstatSync(0).isCharacterDevice()) return null;

  const speaks = await new Promise<boolean>((resolve) => {
    process.stdin.once("readable", () => resolve(true));
    setTimeout(resolve, SILENT_STDIN_MS, false).unref();
  });
  if (speaks) return text(process.stdin);

  process.stdin.destroy();
  return null;
}

/** For a CLI whose token file holds a made-up token somewhere. */
export function anyMadeUpName(provider: string): (tokens: unknown) => string | undefined {
  return (tokens) => nameInMadeUpToken(provider, JSON.stringify(tokens))?.split('"')[0];
}
