import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Layout, sandboxEnvironment } from "./environment.ts";
import type { Behaviour, Call } from "./fake-clis/contract.ts";
import { FakeClis } from "./fake-clis/install.ts";
import { installClaudeWithKeychain, IS_MAC_LIKE_RUN, makeLikeAMac } from "./mac-like.ts";
import { type Maker, MAKERS, type ProviderName } from "./makers.ts";
import { REAL_CLIS, SPILLWAY_CLI, SYSTEM_PATH } from "./paths.ts";
import { type ProcessOptions, type Result, type RunningProcess, startProcess } from "./process.ts";
import { installRealOnWindows } from "./real-clis/windows.ts";
import { putAway } from "./sign-ins/keychain.ts";
import type { SignInFormat } from "./sign-ins/sign-in.ts";
import type { AccountState, StandInAccount } from "./stand-in/account.ts";
import { StandIn } from "./stand-in/stand-in.ts";
import { openTerminal, type Terminal, type TerminalOptions } from "./terminal.ts";
import { ON_WINDOWS, makeRegistry } from "./windows.ts";

/**
 * What the makers' CLIs ask for of their own accord: a token renewal, announcements and, in a
 * Codex directory without our settings, plugins. Grok asks for its release notes.
 */
const ASKED_BY_REAL_CLIS = [
  "platform.claude.com",
  "raw.githubusercontent.com",
  "github.com",
  "api.github.com",
  "chatgpt.com",
  "x.ai",
];

export type Clis = "fake" | "real" | "none";

export interface SandboxOptions {
  clis?: Clis;
  /** Further https hosts for which the stand-in answers from its routes. */
  hosts?: string[];
  /** Stands in every path of the box, as a user's name does in theirs. */
  userName?: string;
}

export interface SignInOptions extends Partial<AccountState> {
  /** Without it, the CLI's default account. */
  name?: string;
  email?: string;
  dir?: string;
}

export type SignedIn = StandInAccount & {
  /** Spillway's id for it, once it is added under its name. */
  id: string;
  email: string;
  dir: string;
  /** What selects this account for its CLI. */
  env: Record<string, string>;
  tokenFile: string;
  signOut(): void;
};

export async function createSandbox({
  clis = "fake",
  hosts,
  userName,
}: SandboxOptions = {}): Promise<Sandbox> {
  if (clis === "real" && !existsSync(REAL_CLIS)) {
    throw new Error("The makers' CLIs are not installed. `npm run test:real` installs them.");
  }
  return new Sandbox(clis, await StandIn.start(hosts), userName);
}

/** A made-up user's machine: a home, a project, the agent CLIs and the providers' servers. */
export class Sandbox {
  readonly root: string;
  readonly home: string;
  spillwayHome: string;
  readonly project: string;
  /** Where `install` puts a CLI. */
  clisDir: string;
  /** A change to it holds for all that starts afterwards. */
  readonly env: Record<string, string>;
  /** What the fake CLIs and the Keychain keep, outside the home. */
  readonly stateDir: string;
  readonly standIn: StandIn;
  readonly fakeClis: FakeClis;
  /** The built command, to spread into `start` or `terminal`. `npm test` names the Node to use. */
  readonly cli = [process.env.SPILLWAY_TEST_NODE ?? process.execPath, SPILLWAY_CLI];
  /** Outside hosts that may be asked for, and are refused, without failing `dispose`. */
  readonly expectedHosts: string[];
  readonly #clis: Clis;
  readonly #cleanUps: (() => Promise<unknown>)[] = [];
  readonly #started: (RunningProcess | Terminal)[] = [];

  constructor(clis: Clis, standIn: StandIn, userName = "") {
    const layout = makeFolders(userName);
    this.root = layout.root;
    this.home = layout.home;
    this.spillwayHome = layout.spillwayHome;
    this.project = layout.project;
    this.clisDir = layout.clisDir;
    this.standIn = standIn;
    this.env = sandboxEnvironment(layout, standIn.url);
    this.expectedHosts = clis === "real" ? [...ASKED_BY_REAL_CLIS] : [];
    this.stateDir = join(this.root, "fake-clis");
    this.fakeClis = new FakeClis({
      stateDir: this.stateDir,
      project: this.project,
      standInUrl: standIn.url,
    });

    if (clis === "real") this.trustStandIn();
    const paths = { user: [layout.clisDir], machine: [layout.nodeDir, ...SYSTEM_PATH] };
    if (ON_WINDOWS) this.onDispose(makeRegistry(this.root, paths));
    else symlinkSync(process.execPath, join(layout.nodeDir, "node"));
    this.#clis = clis;
    if (IS_MAC_LIKE_RUN) makeLikeAMac(this);
    this.install("claude");
    this.install("codex");
  }

  /** For HTTPS. Not in every sandbox: with it, Node 20 reads all certificates at each start. */
  trustStandIn(): void {
    this.env.NODE_EXTRA_CA_CERTS = join(this.root, "stand-in.pem");
    writeFileSync(this.env.NODE_EXTRA_CA_CERTS, this.standIn.certificate);
  }

  /** Claude and Codex are there from the start. Any other CLI comes with its first sign-in. */
  install(provider: ProviderName): void {
    const { signIn, realProgram }: Maker = MAKERS[provider];
    const { command = provider } = signIn;
    const path = join(this.clisDir, command);
    if (existsSync(ON_WINDOWS ? `${path}.cmd` : path)) return;
    if (this.#clis === "fake") this.fakeClis.install(provider, path);
    if (this.#clis !== "real") return;
    if (ON_WINDOWS) installRealOnWindows(path);
    else if (IS_MAC_LIKE_RUN && provider === "claude") installClaudeWithKeychain(this, path);
    else symlinkSync(realProgram?.() ?? join(REAL_CLIS, command), path);
  }

  /** Signs a made-up user in to the CLI. Spillway is not told. */
  signIn(provider: ProviderName | SignInFormat, options: SignInOptions = {}): SignedIn {
    const format = typeof provider === "string" ? MAKERS[provider].signIn : provider;
    const defaultDir = join(this.home, format.defaultDir);
    if (!["claude", "codex"].includes(format.provider))
      this.install(format.provider as ProviderName);
    const {
      name = format.defaultName ?? "default",
      email = `${name}@example.com`,
      dir = name === "default" || !format.variable ? undefined : `${defaultDir}-${name}`,
      plan = format.defaultPlan,
      ...state
    } = options;

    const place = { home: this.home, dir, project: this.project, standInUrl: this.standIn.url };
    format.write({ name, email, plan }, place);
    const tokenFile = putAway(this.stateDir, format, { dir: dir ?? defaultDir, named: dir });

    const account = this.standIn.account(format.provider, name);
    account.set({ ...state, plan });
    return Object.assign(account, {
      id: `${format.provider}:${name}`,
      email,
      dir: dir ?? defaultDir,
      env: dir && format.variable ? { [format.variable]: dir } : {},
      tokenFile,
      signOut: () => rmSync(tokenFile),
    });
  }

  /** Sets what a fake CLI does from now on, for a whole provider or for one account. */
  fake(target: string | { dir: string }, behaviour: Behaviour): void {
    this.fakeClis.behave(typeof target === "string" ? target : target.dir, behaviour);
  }

  /** Every call that a fake CLI got, oldest first. */
  calls(): Call[] {
    return this.fakeClis.calls();
  }

  launches(): Call[] {
    return this.calls().filter(({ kind }) => kind === "launch");
  }

  start(argv: string[], options: ProcessOptions = {}): RunningProcess {
    const running = startProcess(argv, this.#inside(options));
    this.#started.push(running);
    return running;
  }

  run(argv: string[], options?: ProcessOptions): Promise<Result> {
    return this.start(argv, options).done;
  }

  spillway(args: string[], options?: ProcessOptions): Promise<Result> {
    return this.run([...this.cli, ...args], options);
  }

  /** Runs a command that must succeed, with `--json` ahead of any `--`, and parses what it prints. */
  // oxlint-disable-next-line typescript/no-explicit-any -- tests assert on the shape
  async json<T = any>(args: string[], options?: ProcessOptions): Promise<T> {
    const end = args.includes("--") ? args.indexOf("--") : args.length;
    const withJson = args.includes("--json") ? args : args.toSpliced(end, 0, "--json");
    const { code, stdout, stderr } = await this.spillway(withJson, options);
    // 75, held back by quota, is an answer too.
    if (code !== 0 && code !== 75) {
      throw new Error(`spillway ${withJson.join(" ")} ended with ${code}:\n${stderr}${stdout}`);
    }
    return JSON.parse(stdout) as T;
  }

  shell(script: string, options?: ProcessOptions): Promise<Result> {
    const argv = ON_WINDOWS ? ["cmd", "/d", "/s", "/c", `"${script}"`] : ["sh", "-c", script];
    return this.run(argv, options);
  }

  terminal(argv: string[], options: TerminalOptions = {}): Terminal {
    const terminal = openTerminal(argv, this.#inside(options));
    this.#started.push(terminal);
    return terminal;
  }

  /** What each of its terminals shows. */
  screens(): string[] {
    return this.#started.flatMap((started) => ("screen" in started ? started.screen() : []));
  }

  /** For a server that leaves its process group, and so would outlive the box. */
  onDispose(cleanUp: () => Promise<unknown>): void {
    this.#cleanUps.push(cleanUp);
  }

  /** Ends what it started and removes its files. Fails if anything tried to leave the machine. */
  async dispose(): Promise<void> {
    for (const cleanUp of this.#cleanUps) await cleanUp();
    await Promise.all(this.#started.map((started) => started.dispose()));
    await this.standIn.close();
    await rm(this.root, { recursive: true, force: true, maxRetries: 10 });

    const { errors, refusedHosts } = this.standIn;
    if (errors.length > 0) throw new Error("A stand-in route failed.", { cause: errors[0] });
    const unexpected = new Set(refusedHosts.filter((host) => !this.expectedHosts.includes(host)));
    if (unexpected.size > 0) {
      throw new Error(`Something asked for an outside host: ${[...unexpected].join(", ")}.`);
    }
  }

  #inside(options: ProcessOptions): ProcessOptions {
    const variables = Object.entries({ ...this.env, ...options.env });
    const env = Object.fromEntries(variables.filter(([, value]) => value !== undefined));
    return { cwd: this.project, ...options, env };
  }
}

function makeFolders(userName: string): Layout {
  // Only the native call spells out a short name of Windows, such as RUNNER~1.
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), `spillway-${userName}`)));
  const folder = (path: string): string => {
    mkdirSync(join(root, path), { recursive: true });
    return join(root, path);
  };

  // `codex exec` refuses to work outside a Git repository. This is the least that Git takes for one.
  folder("home/project/.git/objects");
  folder("home/project/.git/refs");
  writeFileSync(join(root, "home/project/.git/HEAD"), "ref: refs/heads/main\n");

  return {
    root,
    home: folder("home"),
    project: folder("home/project"),
    clisDir: folder("clis"),
    nodeDir: ON_WINDOWS ? dirname(process.execPath) : folder("node"),
    tempDir: folder("tmp"),
    // Not made: a first run has to make it.
    spillwayHome: join(root, "spillway"),
  };
}
