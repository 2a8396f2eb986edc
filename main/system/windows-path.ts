// The PATH that Windows gives each new program: the machine's, then the user's, from the registry.
// `reg query` would print it in a code page, and .NET would flatten its %NAMES%. A file of
// `reg export` keeps both the letters and the kind of value.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { OperationError } from "#shared/operations/errors.ts";
import { SECOND } from "#shared/time.ts";
import type { Env } from "./environment.ts";
import { askTool } from "./processes.ts";
import { windowsTool } from "./windows-tools.ts";

export interface StoredPath {
  /** As they are stored, empty ones too. */
  entries: string[];
  /** Whether it is a REG_EXPAND_SZ, in which %NAME% stands for a variable. */
  expands: boolean;
}

type Owner = keyof typeof KEYS;

const KEYS = {
  user: String.raw`HKEY_CURRENT_USER\Environment`,
  machine: String.raw`HKEY_LOCAL_MACHINE\SYSTEM\CurrentControlSet\Control\Session Manager\Environment`,
};

/** Throws if it cannot be read, since to take it for empty would wipe it at the next write. */
export function readStoredPath(owner: Owner, env: Env): StoredPath {
  return withFile((file) => {
    reg("export", keyOf(owner, env), file, "/y");
    return pathInExport(readFileSync(file, "utf16le"));
  });
}

export function writeUserPath({ entries, expands }: StoredPath, env: Env): void {
  const bytes = Buffer.from(`${entries.join(";")}\0`, "utf16le").toString("hex");
  const value = `hex(${expands ? 2 : 1}):${bytes.replaceAll(/..(?!$)/g, "$&,")}`;
  const lines = [
    "\uFEFFWindows Registry Editor Version 5.00",
    "",
    `[${keyOf("user", env)}]`,
    `"Path"=${entries.length > 0 ? value : "-"}`,
    "",
  ];
  withFile((file) => {
    writeFileSync(file, lines.join("\r\n"), "utf16le");
    reg("import", file);
  });
  if (!env.SPILLWAY_TEST_REGISTRY) announceChange();
}

export function expandedFolders({ entries, expands }: StoredPath, env: Env): string[] {
  const valueOf = (whole: string, name: string): string =>
    Object.entries(env).find(([key]) => key.toUpperCase() === name.toUpperCase())?.[1] ?? whole;
  return entries.map((entry) => (expands ? entry.replaceAll(/%([^%]+)%/g, valueOf) : entry));
}

export function pathInExport(text: string): StoredPath {
  const [, ownValues = ""] = text.replaceAll(/\\\r\n +/g, "").split(/^\[/m);
  const value = /^"path"=(.*)$/im.exec(ownValues)?.[1] ?? "hex(2):";
  const [, quoted, kind, bytes] = /^(?:"(.*)"|hex\(([12])\):([\da-f,]*))$/i.exec(value) ?? [];
  const path =
    bytes === undefined
      ? quoted?.replaceAll(/\\(.)/g, "$1")
      : Buffer.from(bytes.replaceAll(",", ""), "hex").toString("utf16le").split("\0")[0];
  if (path === undefined || ownValues === "") throw unavailable("It is not stored as text.");
  return { entries: path === "" ? [] : path.split(";"), expands: kind === "2" };
}

function keyOf(owner: Owner, { SPILLWAY_TEST_REGISTRY: forTests }: Env): string {
  return forTests ? `${forTests}\\${owner}` : KEYS[owner];
}

/** Explorer, which starts new terminals, reads PATH again only when told. `setx` tells it. */
function announceChange(): void {
  const name = "SPILLWAY_PATH_CHANGED";
  askTool(windowsTool("setx.exe"), [name, ""]);
  askTool(windowsTool("reg.exe"), ["delete", KEYS.user, "/v", name, "/f"]);
}

function reg(...args: string[]): void {
  const options = { timeout: 30 * SECOND, windowsHide: true };
  if (spawnSync(windowsTool("reg.exe"), args, options).status !== 0)
    throw unavailable(`\`reg ${args[0]}\` failed, which a company's policy can cause.`);
}

function withFile<T>(work: (file: string) => T): T {
  const folder = mkdtempSync(join(tmpdir(), "spillway-"));
  try {
    return work(join(folder, "path.reg"));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function unavailable(cause: string): Error {
  return new OperationError("unavailable", `Your PATH cannot be read or changed. ${cause}`);
}
