import { join } from "node:path";
import { type Env, homeOf } from "#main/system/environment.ts";
import { projectFolders, readText } from "#main/system/files.ts";
import { CannotFollow } from "../launch-syntax.ts";

export interface AgentSettings {
  mode?: string;
  model?: string;
  variant?: string;
  prompt?: string;
  permission?: Record<string, string>;
}

/** `OPENCODE_CONFIG_CONTENT`: settings for one launch, above those in any file. */
export interface InlineConfig {
  agent?: Record<string, AgentSettings | undefined>;
}

/** Null when it is not plain JSON. */
export function inlineConfig(env: Env): InlineConfig | null {
  try {
    return JSON.parse(env.OPENCODE_CONFIG_CONTENT || "{}") as InlineConfig | null;
  } catch {
    return null;
  }
}

export function withAgent(env: Env, name: string, settings: AgentSettings): Env {
  const config = inlineConfig(env);
  if (!config) throw new CannotFollow("OPENCODE_CONFIG_CONTENT is not plain JSON");
  const agent = { ...config.agent, [name]: { ...config.agent?.[name], ...settings } };
  return { ...env, OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, agent }) };
}

/** By its words, since settings come as JSON with comments and as Markdown. It errs towards yes. */
export function mayRestrict(text: string): boolean {
  return /:\s*"?(deny|ask)\b|"default_agent"\s*:\s*"(?!build")|tools"?\s*:[^}]*\bfalse\b/.test(
    text,
  );
}

export function configDirectory(env: Env): string {
  return join(env.XDG_CONFIG_HOME || join(homeOf(env), ".config"), "opencode");
}

export function restrictingFiles(cwd: string, env: Env): string[] {
  const own = configDirectory(env);
  const projects = projectFolders(cwd).flatMap((folder) => [folder, join(folder, ".opencode")]);
  const names = ["opencode.json", "opencode.jsonc", "agent/build.md", "agents/build.md"];
  const files = [own, env.OPENCODE_CONFIG_DIR ?? [], projects]
    .flat()
    .flatMap((folder) => names.map((name) => join(folder, name)));
  return [...files, join(own, "config.json"), env.OPENCODE_CONFIG ?? []]
    .flat()
    .filter((file) => mayRestrict(readText(file) ?? ""));
}
