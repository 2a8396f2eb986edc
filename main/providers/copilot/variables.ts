import type { Env } from "#main/system/environment.ts";

/** In the CLI's order. Each comes before the stored login. */
export const TOKEN_VARIABLES = ["COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"];

export const OTHER_BACK_ENDS = ["COPILOT_PROVIDER_BASE_URL"];

/** A classic token, or the one that a codespace sets. It is there for other programs. */
export function isPassedOver(name: string, env: Env): boolean {
  const token = env[name] ?? "";
  const isCodespaces = name === "GITHUB_TOKEN" && env.CODESPACES === "true";
  return token.startsWith("ghp_") || (isCodespaces && token.startsWith("ghu_"));
}

export const ALLOW_ALL_VARIABLE = "COPILOT_ALLOW_ALL";

export function allowsAllTools(env: Env): boolean {
  return /^\s*(true|1|yes|on|y)\s*$/i.test(env[ALLOW_ALL_VARIABLE] ?? "");
}
