import { join } from "node:path";
import JSON5 from "json5";
import type { Env } from "#main/system/environment.ts";
import { readText } from "#main/system/files.ts";
import { type McpServerCommand, variableFlags } from "../mcp-setup.ts";
import { configDirectory } from "./config.ts";

interface Config {
  mcp?: Record<string, { command?: string[]; environment?: Record<string, string> }>;
}

export function addArgs(name: string, server: McpServerCommand): string[] {
  return [
    "mcp",
    "add",
    name,
    ...variableFlags("--env", server),
    "--",
    server.command,
    ...server.args,
  ];
}

export function registered(
  name: string,
  _directory: string,
  env: Env,
): Partial<McpServerCommand> | undefined {
  const server = ["opencode.jsonc", "opencode.json"]
    .map(
      (file) =>
        JSON5.parse<Config>(readText(join(configDirectory(env), file))?.trim() || "{}").mcp?.[name],
    )
    .find(Boolean);
  const [command = "", ...args] = server?.command ?? [];
  return server && { command, args, env: server.environment ?? {} };
}
