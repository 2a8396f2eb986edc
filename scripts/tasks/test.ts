import { availableParallelism } from "node:os";
import { relative } from "node:path";
import { partition } from "es-toolkit";
import { build } from "../lib/build.ts";
import { withTestDisplay } from "../lib/display.ts";
import { ensureElectron } from "../lib/electron.ts";
import { withMacShells } from "../lib/mac-like.ts";
import { loopbackOnly } from "../lib/offline.ts";
import { ensureRealClis } from "../lib/real-clis.ts";
import { type Command, run } from "../lib/run.ts";
import { ensureUserTools } from "../lib/system-packages.ts";

/** More than the cores, as these tests spend much of their time waiting. */
const AT_ONCE = Math.min(availableParallelism() + 1, 8);

export async function test(files: string[]): Promise<void> {
  if (files.length > 0 && files.every(isUnitTest)) {
    return run(["vitest", "run", "--project=unit", ...files]);
  }
  await ensureUserTools();
  await runSuites(suitesFor(files, { vitest: ["unit", "cli"], playwright: "window" }), AT_ONCE);
}

/** These need no build and no Electron. */
function isUnitTest(file: string): boolean {
  return /^(shared|main|renderer|scripts)\b/.test(relative(".", file));
}

export async function testReal(files: string[]): Promise<void> {
  await ensureRealClis();
  await ensureUserTools();
  const offline = await loopbackOnly();
  await runSuites(suitesFor(files, { vitest: ["real"], playwright: "real" }).map(offline));
}

export async function testMacLike(files: string[]): Promise<void> {
  await ensureUserTools();
  const likeAMac = await withMacShells();
  await ensureRealClis();
  const offline = await loopbackOnly();
  const real: Command = ["vitest", "run", "--project=real", "--tags-filter=mac-like"];
  // A file that is named runs whole, from whichever suite it is.
  const suites =
    files.length > 0
      ? suitesFor(files, { vitest: ["mac-like", "real"], playwright: "mac-like" })
      : [...suitesFor([], { vitest: ["mac-like"], playwright: "mac-like" }), real];
  await runSuites(suites.map(likeAMac).map(offline), AT_ONCE);
}

export async function testPackage(files: string[]): Promise<void> {
  await ensureElectron();
  const offline = await loopbackOnly();
  await run(offline(["npm", "run", "--silent", "package"]));
  await runSuites(suitesFor(files, { vitest: ["tarball", "git"], playwright: "package" }));
}

/** All tests of these projects or, when files are named, each file with its own runner. */
function suitesFor(files: string[], projects: { vitest: string[]; playwright: string }): Command[] {
  const vitest: Command = ["vitest", "run", ...projects.vitest.map((name) => `--project=${name}`)];
  const playwright: Command = ["playwright", "test", `--project=${projects.playwright}`];
  if (files.length === 0) return [vitest, playwright];

  const [specs, tests] = partition(files, (file) => file.includes(".spec."));
  const suites: Command[] = [];
  if (tests.length > 0) suites.push([...vitest, ...tests]);
  if (specs.length > 0) suites.push([...playwright, ...specs]);
  return suites;
}

async function runSuites(suites: Command[], atOnce = 1): Promise<void> {
  await ensureElectron();
  await build();
  await withTestDisplay(async (display) => {
    // The built command has to work on the machine's own Node, which may be older than ours.
    const SPILLWAY_TEST_NODE = process.env.npm_node_execpath;
    const env = { ...display, SPILLWAY_TEST_NODE, VITEST_MAX_WORKERS: String(atOnce) };
    for (const suite of suites) await run(suite, { env });
  }, atOnce);
}
