import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { readText } from "#main/system/files.ts";
import { type McpServerCommand, variableFlags } from "../mcp-setup.ts";

type Servers = Record<string, Partial<McpServerCommand>>;

export function addArgs(name: string, server: McpServerCommand): string[] {
  const options = ["--scope", "user", ...variableFlags("--env", server)];
  return ["mcp", "add", name, ...options, "--", server.command, ...server.args];
}

export function removeArgs(name: string): string[] {
  return ["mcp", "remove", name, "--scope", "user"];
}

export function registered(name: string, directory: string): Servers[string] | undefined {
  const config = parseToml(readText(join(directory, "config.toml")) ?? "");
  return (config as { mcp_servers?: Servers }).mcp_servers?.[name];
}
