import { join, sep } from "node:path";

const OUT = join(import.meta.dirname, "..");

/** Other programs cannot look inside the packaged app's archive. */
const unpacked = (path: string): string =>
  path.replace(`${sep}app.asar${sep}`, `${sep}app.asar.unpacked${sep}`);

export const PAGE = join(OUT, "renderer/index.html");
export const PRELOAD = join(OUT, "preload/index.cjs");
export const CLI_FOLDER = unpacked(join(OUT, "cli"));
export const DEMO_CLI = join(OUT, "main/demo-cli.js");

export function asset(name: string): string {
  return join(OUT, "../assets", name);
}
