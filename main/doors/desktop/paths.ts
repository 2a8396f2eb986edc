import { join } from "node:path";

const OUT = join(import.meta.dirname, "..");

export const PAGE = join(OUT, "renderer/index.html");
export const PRELOAD = join(OUT, "preload/index.cjs");
export const CLI_FOLDER = join(OUT, "cli");
export const DEMO_CLI = join(OUT, "main/demo-cli.cjs");

export function asset(name: string): string {
  return join(OUT, "../assets", name);
}
