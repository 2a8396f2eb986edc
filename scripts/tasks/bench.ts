import { globSync } from "node:fs";
import { basename } from "node:path";
import { build } from "../lib/build.ts";
import { withTestDisplay } from "../lib/display.ts";
import { ensureElectron } from "../lib/electron.ts";
import { loopbackOnly } from "../lib/offline.ts";
import { ensureRealClis, installPackagesIn } from "../lib/real-clis.ts";
import { type Command, Failure, run } from "../lib/run.ts";

const ISOLATED_NODE: Command = [process.execPath, "--import", "./e2e/support/isolate-on-load.ts"];

const nameOf = (file: string): string => basename(file, ".bench.ts");

/** Runs every benchmark, or those given by name or by path. */
export async function bench(wanted: string[]): Promise<void> {
  const all = globSync("e2e/bench/*.bench.ts").sort().map(nameOf);
  const chosen = wanted.length > 0 ? wanted.map(nameOf) : all;
  const unknown = chosen.find((name) => !all.includes(name));
  if (unknown) throw new Failure(`No benchmark "${unknown}". There are: ${all.join(", ")}.`, 2);

  if (chosen.includes("moves") || chosen.includes("limit-to-request")) await ensureRealClis();
  if (chosen.includes("spend")) await installPackagesIn("e2e/bench/peers");
  const offline = await loopbackOnly();
  await ensureElectron();
  await build();
  // Some parts time the command on the machine's own Node too, which may be older than ours.
  const ownNode = process.env.npm_node_execpath ?? process.execPath;
  await withTestDisplay(async (env) => {
    for (const name of chosen)
      await run(offline([...ISOLATED_NODE, `e2e/bench/${name}.bench.ts`, ownNode]), { env });
  });
}
