// What a box has in place of `#!` lines, links and start-up files when it is on Windows.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

export const ON_WINDOWS = process.platform === "win32";

/** As `npm install --global` does it: `PATH.cmd` starts a script or an `.exe` beneath its folder. */
export function writeNpmLauncher(path: string, target: string): void {
  const start = target.endsWith(".exe")
    ? [`"%dp0%\\${target}"   %*`]
    : [
        String.raw`IF EXIST "%dp0%\node.exe" (`,
        String.raw`  SET "_prog=%dp0%\node.exe"`,
        ") ELSE (",
        '  SET "_prog=node"',
        "  SET PATHEXT=%PATHEXT:;.JS;=;%",
        ")",
        `endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\\${target}" %*`,
      ];
  const opening = ["@ECHO off", "GOTO start", ":find_dp0", "SET dp0=%~dp0", "EXIT /b", ":start"];
  const lines = [...opening, "SETLOCAL", "CALL :find_dp0", ...start, ""];
  writeFileSync(`${path}.cmd`, lines.join("\r\n"));
}

/** Makes `path` a program that runs this CommonJS source, on any system. */
export function writeNodeProgram(path: string, source: string): void {
  if (!ON_WINDOWS) return writeFileSync(path, `#!${process.execPath}\n${source}`, { mode: 0o755 });

  const script = join("scripts", `${basename(path)}.cjs`);
  mkdirSync(join(dirname(path), "scripts"), { recursive: true });
  writeFileSync(join(dirname(path), script), source);
  writeNpmLauncher(path, script);
}

/** The box's own registry key. Spillway keeps the user's and the machine's PATH beneath it. */
export function registryOf(root: string): string {
  return `HKCU\\Software\\${basename(root).replaceAll(/[^\w-]/g, "")}`;
}

/** Stores the PATH of each owner, and returns what removes them. */
export function makeRegistry(
  root: string,
  paths: Record<"user" | "machine", string[]>,
): () => Promise<unknown> {
  for (const [owner, folders] of Object.entries(paths))
    reg("add", `${registryOf(root)}\\${owner}`, "/v", "Path", "/d", folders.join(";"), "/f");
  return async () => reg("delete", registryOf(root), "/f");
}

export function reg(...args: string[]): string {
  return spawnSync("reg", args, { encoding: "utf8" }).stdout;
}
