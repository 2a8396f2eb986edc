import { resolve } from "node:path";
import { build } from "../lib/build.ts";
import { withTestDisplay } from "../lib/display.ts";
import { ensureElectron } from "../lib/electron.ts";
import { loopbackOnly } from "../lib/offline.ts";
import { type Command, Failure, run } from "../lib/run.ts";

export async function test(args: string[]): Promise<void> {
  refuseFilters(args);
  await runSuites([
    ["vitest", "run", "--project", "unit", "--project", "cli"],
    ["playwright", "test", "--project", "window"],
  ]);
}

export async function testReal(args: string[]): Promise<void> {
  refuseFilters(args);
  await run([process.execPath, resolve("scripts/install.mjs")], { cwd: "e2e/real-clis" });
  const offline = await loopbackOnly();
  await runSuites([
    offline(["vitest", "run", "--project", "real"]),
    offline(["playwright", "test", "--project", "real", "--pass-with-no-tests"]),
  ]);
}

function refuseFilters(args: string[]): void {
  if (args.length > 0) {
    throw new Failure(
      "To run some tests only: npx vitest run FILE, or npx playwright test FILE",
      2,
    );
  }
}

async function runSuites(suites: Command[]): Promise<void> {
  await ensureElectron();
  await build();
  await withTestDisplay(async (display) => {
    // The built command has to work on the machine's own Node, which may be older than ours.
    const env = { ...display, SPILLWAY_TEST_NODE: process.env.npm_node_execpath };
    for (const suite of suites) await run(suite, { env });
  });
}
