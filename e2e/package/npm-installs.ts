// Vitest's global set-up. It runs npm as the developer would, with their registry and its cache,
// so that the tests themselves need no network. The project's name says what is installed.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { TestProject } from "vitest/node";
import { REPO } from "#e2e/support/paths.ts";

export interface NpmInstall {
  title: string;
  /** Holds the `node` that installed it. */
  nodeFolder: string;
  /** The node_modules that holds it. */
  modules: string;
  command: string;
}

declare module "vitest" {
  interface ProvidedContext {
    installs: NpmInstall[];
  }
}

const MACHINES_NODE = process.env.SPILLWAY_TEST_NODE ?? process.execPath;

export default function setup(project: TestProject): () => void {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "spillway-npm-")));
  const remove = () => rmSync(root, { recursive: true, force: true });
  try {
    const fromGit = project.name === "git";
    const source = fromGit ? commitWorkingFiles(root) : pack(root);
    project.provide("installs", [
      install(source, MACHINES_NODE, join(root, "a"), fromGit ? [] : ["--global"]),
      install(source, process.execPath, join(root, "b"), [
        "--global",
        ...(fromGit ? ["--install-links"] : []),
      ]),
    ]);
  } catch (error) {
    remove();
    throw error;
  }
  return remove;
}

function pack(root: string): string {
  execFileSync("npm", ["pack", "--silent", "--pack-destination", root], { cwd: REPO });
  return join(root, readdirSync(root)[0]!);
}

/** A repository of the files as they are now, whether or not they are committed here. */
function commitWorkingFiles(root: string): string {
  const repository = join(root, "spillway.git");
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const git = (...args: string[]) =>
    execFileSync("git", [`--git-dir=${repository}`, "--work-tree=.", ...author, ...args], {
      cwd: REPO,
    });
  execFileSync("git", ["init", "--quiet", "--bare", repository]);
  git("add", "--all");
  git("commit", "--no-verify", "--no-gpg-sign", "--message=Spillway");
  return `git+${pathToFileURL(repository).href}`;
}

function install(source: string, node: string, folder: string, flags: string[]): NpmInstall {
  const nodeFolder = join(folder, "node");
  mkdirSync(nodeFolder, { recursive: true });
  symlinkSync(node, join(nodeFolder, "node"));
  const tools = process.env.PATH!.split(delimiter).filter((entry) => !entry.startsWith(REPO));
  const env = { ...process.env, PATH: [nodeFolder, ...tools].join(delimiter) };
  const version = execFileSync("node", ["--version"], { env, encoding: "utf8" }).trim();
  const title = `${["npm install", ...flags].join(" ")} on Node ${version}`;

  console.error(`${title}: ${source}…`);
  const quiet = ["--prefer-offline", "--no-audit", "--no-fund", "--loglevel=error"];
  execFileSync("npm", ["install", ...flags, ...quiet, "--prefix", folder, source], {
    cwd: folder,
    env,
  });

  const isGlobal = flags.includes("--global");
  return {
    title,
    nodeFolder,
    modules: join(folder, isGlobal ? "lib/node_modules" : "node_modules"),
    command: join(folder, isGlobal ? "bin/spillway" : "node_modules/.bin/spillway"),
  };
}
