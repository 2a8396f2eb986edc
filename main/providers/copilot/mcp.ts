import JSON5 from "json5";
import { readText } from "#main/system/files.ts";
import { type McpServerCommand, variableFlags } from "../mcp-setup.ts";
import { serversFile } from "./config.ts";

type Servers = Record<string, Partial<McpServerCommand>>;

export function addArgs(name: string, server: McpServerCommand): string[] {
  const variables = variableFlags("--env", server);
  return ["mcp", "add", name, ...variables, "--", server.command, ...server.args];
}

export function removeArgs(name: string): string[] {
  return ["mcp", "remove", name];
}

export function registered(name: string, directory: string): Servers[string] | undefined {
  const text = readText(serversFile(directory))?.trim() || "{}";
  return JSON5.parse<{ mcpServers?: Servers }>(text).mcpServers?.[name];
}
