import { run, say } from "../lib/run.ts";
import { ensureWine, runUnderWine } from "../lib/wine.ts";

/** Playwright's runner is plain JavaScript, so the same files run on Windows and under Wine. */
const RUNNER = ["node_modules/@playwright/test/cli.js", "test", "--project=windows", "--workers=2"];

export async function testWindows(files: string[]): Promise<void> {
  const isWindows = process.platform === "win32";
  const obstacle = isWindows ? null : await ensureWine();
  if (obstacle) return say(`The Windows tests were SKIPPED. ${obstacle}`);

  await run(["npm", "run", "--silent", "build:cli"]);
  if (!isWindows) return runUnderWine([...RUNNER, ...files]);

  const env = { SPILLWAY_TEST_NODE: process.env.npm_node_execpath };
  await run([process.execPath, ...RUNNER, ...files], { env });
}
