import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { IS_MAC_LIKE_RUN, MAC_DATA_FOLDER } from "../mac-like.ts";
import { killGroup } from "../process.ts";
import type { Sandbox, SignedIn, SignInOptions } from "../sandbox.ts";
import { claudeSettings, writeClaudeState } from "./claude-files.ts";
import { codexSettings, writeCodexConversation } from "./codex-files.ts";
import { type Files, readJson, snapshot, writeFiles } from "./files.ts";
import { NOTES, SECRET } from "./notes.ts";
import {
  DESKTOP_PATH,
  openShell,
  openTmux,
  type ShellName,
  shellPath,
  type ShellWindow,
} from "./shells.ts";
import { START_UP_FILES, VERSION_MANAGER_BIN } from "./start-up-files.ts";
import { MARKS_FILE, toolFiles } from "./tools.ts";

export { CODEX_MODEL } from "./codex-files.ts";
export { EARLIER, NOTES, SECRET } from "./notes.ts";

interface Accounts {
  "claude-and-codex": { claude: SignedIn; codex: SignedIn };
  "two-claudes": { claude: SignedIn; spare: SignedIn };
  "one-claude": { claude: SignedIn };
}

export interface LivedInOptions<User> {
  user: User;
  /** The user's own shell. */
  shell?: ShellName;
  /** Each account's gauges at the start. */
  claude?: SignInOptions;
  codex?: SignInOptions;
  spare?: SignInOptions;
}

export interface Machine {
  /** For `launch({ env })`: the app as a desktop icon starts it. */
  desktopEnv: Record<string, string>;
  tmux(): Promise<ShellWindow>;
  shell(options?: { login?: boolean }): Promise<ShellWindow>;
  /** What has run: "guard", "format", "status-line", "notes started", "notes called" and so on. */
  marks: () => string[];
  /** Returns what lists those of the user's own files that differ from now, by a byte or more. */
  snapshot: () => () => string[];
}

const PROJECT_FILES: Files = {
  "CLAUDE.md": `${NOTES.claudeProject}\n`,
  ".claude/settings.json": { permissions: { allow: ["Bash(npm run build:*)"] } },
  ".claude/settings.local.json": { permissions: { allow: ["Bash(npm run lint:*)"] } },
  ".env": `TOKEN=${SECRET}\n`,
  ".gitignore": ".env\n.claude/settings.local.json\n",
  "package.json": { scripts: { test: "echo tested", build: "echo built", lint: "echo linted" } },
};
const ABSENT_FILES = [".bash_profile", ".bash_login", ".zshenv", ".zprofile", ".zlogin"];

/**
 * Turns an empty box into the machine of someone who has used their agents for months. From then
 * on the box has the PATH of that user's terminal without shims, and the default data folder.
 */
export async function livedIn<User extends keyof Accounts>(
  box: Sandbox,
  { user, shell = IS_MAC_LIKE_RUN ? "zsh" : "bash", ...gauges }: LivedInOptions<User>,
): Promise<Machine & Accounts[User]> {
  const { home, project } = box;
  placePrograms(box, user === "claude-and-codex");
  box.env.SHELL = shellPath(shell);
  delete box.env.SPILLWAY_HOME;
  const isMac = IS_MAC_LIKE_RUN || process.platform === "darwin";
  box.spillwayHome = join(home, isMac ? MAC_DATA_FOLDER : ".config/spillway");

  const claude = box.signIn("claude", gauges.claude);
  const codex = user === "claude-and-codex" ? box.signIn("codex", gauges.codex) : undefined;
  const own: Files = {
    ...START_UP_FILES,
    ...toolFiles(home),
    ...claudeSettings(home, project),
    ...(codex && codexSettings(home)),
    ".gitconfig": "[user]\n\tname = Test\n\temail = test@example.com\n",
  };
  writeFiles(home, { ...own, [MARKS_FILE]: "" });
  writeClaudeState(home, project);
  if (codex) {
    writeCodexConversation(home, project);
    box.onDispose(() => stopCodexDaemon(join(home, ".codex")));
  }
  await commitProject(box);
  const spare = user === "two-claudes" ? await addSpare(box, gauges.spare) : undefined;

  const machine: Machine = {
    desktopEnv: { PATH: DESKTOP_PATH, TERM: "" },
    tmux: () => openTmux(box, shell),
    shell: ({ login = false } = {}) => openShell(box, shell, login),
    marks: () => readFileSync(join(home, MARKS_FILE), "utf8").split("\n").filter(Boolean),
    snapshot: () =>
      snapshot([
        ...[...Object.keys(own), ...ABSENT_FILES].map((path) => join(home, path)),
        ...Object.keys(PROJECT_FILES).map((path) => join(project, path)),
      ]),
  };
  return { ...machine, claude, codex, spare } as Machine & Accounts[User];
}

function placePrograms(box: Sandbox, withCodex: boolean): void {
  const local = join(box.home, ".local/bin");
  const managed = join(box.home, VERSION_MANAGER_BIN);
  for (const folder of [local, managed]) mkdirSync(folder, { recursive: true });
  renameSync(join(box.clisDir, "claude"), join(local, "claude"));
  if (withCodex) renameSync(join(box.clisDir, "codex"), join(managed, "codex"));
  symlinkSync(process.execPath, join(managed, "node"));
  box.clisDir = managed;
  box.env.PATH = [local, managed, DESKTOP_PATH].join(":");
}

async function commitProject(box: Sandbox): Promise<void> {
  writeFiles(box.project, PROJECT_FILES);
  const { code, stderr } = await box.shell("git init -q && git add . && git commit -qm Begin");
  if (code !== 0) throw new Error(`Git could not make the project: ${stderr}`);
}

/** By `accounts add` itself. The real sign-in needs a browser, so the fake CLI stands in for it. */
async function addSpare(box: Sandbox, gauges: SignInOptions = {}): Promise<SignedIn> {
  const program = join(box.home, ".local/bin/claude");
  renameSync(program, `${program}.aside`);
  box.fakeClis.install("claude", program);
  box.standIn.account("claude", "spare").set(gauges);
  box.fake("claude", { login: { name: "spare" } });
  const { account } = await box.json<{ account: { directory: string } }>([
    "accounts",
    "add",
    "claude",
    "spare",
  ]);
  box.fake("claude", {});
  rmSync(program);
  renameSync(`${program}.aside`, program);

  const spare = box.signIn("claude", { ...gauges, name: "spare", dir: account.directory });
  // A sign-in neither onboards nor trusts a folder.
  const { oauthAccount } = readJson(join(spare.dir, ".claude.json"));
  writeFiles(spare.dir, { ".claude.json": { oauthAccount } });
  return spare;
}

/** `codex app-server daemon stop` would leave the daemon's updater running. */
export async function stopCodexDaemon(directory: string): Promise<void> {
  for (const name of ["daemon-updater.pid", "daemon.pid"]) {
    const file = join(directory, "app-server-daemon", name);
    if (existsSync(file)) killGroup(readJson(file).pid as number);
  }
}
