import { resolve } from "node:path";
import { run } from "./run.ts";

export async function ensureRealClis(): Promise<void> {
  await run([process.execPath, resolve("scripts/install.mjs")], { cwd: "e2e/real-clis" });
}
