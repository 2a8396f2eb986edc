import { existsSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { REAL_CLIS } from "../paths.ts";
import { writeNodeProgram, writeNpmLauncher } from "../windows.ts";

/** Codex asks Windows for the user's folder, not the environment, and would find the real one. */
const CODEX_IN_THE_BOX = `\
process.env.CODEX_HOME ||= require("node:path").join(process.env.USERPROFILE, ".codex");
import("../node_modules/@openai/codex/bin/codex.js");
`;

export function installRealOnWindows(path: string): void {
  const command = basename(path);
  const packages = join(dirname(path), "node_modules");
  if (!existsSync(packages)) symlinkSync(dirname(REAL_CLIS), packages, "junction");

  if (command === "codex") return writeNodeProgram(path, CODEX_IN_THE_BOX);
  if (command !== "claude") throw new Error(`The real ${command} is not set up for Windows.`);
  writeNpmLauncher(path, join("node_modules/@anthropic-ai/claude-code/bin/claude.exe"));
}
