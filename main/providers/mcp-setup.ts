import type { Env } from "#main/system/environment.ts";

/** How a CLI starts an MCP server on stdio. */
export interface McpServerCommand {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** The CLI edits its own settings, by commands that ask no question. We only read them. */
export interface McpSetup {
  /** Adds the server for every project of the account. */
  addArgs(name: string, server: McpServerCommand): string[];
  /** A CLI without it must let `addArgs` replace an earlier entry. */
  removeArgs?(name: string): string[];
  /**
   * What the account's settings hold under this name. `env` is what its CLI would be given. It
   * starts no process, and throws when the file cannot be parsed.
   */
  registered(name: string, directory: string, env: Env): Partial<McpServerCommand> | undefined;
}

/** The variables as the words of a command: `--env A=1 --env B=2`. */
export function variableFlags(flag: string, { env }: McpServerCommand): string[] {
  return Object.entries(env).flatMap(([name, value]) => [flag, `${name}=${value}`]);
}
