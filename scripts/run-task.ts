import { Failure, say } from "./lib/run.ts";
import { dev, start } from "./tasks/app.ts";
import { bench } from "./tasks/bench.ts";
import { packageApp, packageInstallers } from "./tasks/package.ts";
import { testWindows } from "./tasks/test-windows.ts";
import { test, testMacLike, testPackage, testReal } from "./tasks/test.ts";

const TASKS: Record<string, (args: string[]) => Promise<void>> = {
  start,
  dev,
  bench,
  package: packageApp,
  "package:installers": packageInstallers,
  test,
  "test:real": testReal,
  "test:mac-like": testMacLike,
  "test:package": testPackage,
  "test:windows": testWindows,
};

// An editor built on Electron can leave this in its terminals. The app would start as plain Node.
delete process.env.ELECTRON_RUN_AS_NODE;

const [name = "", ...args] = process.argv.slice(2);
try {
  const task = TASKS[name];
  if (!task) throw new Failure(`No task "${name}". There are: ${Object.keys(TASKS).join(", ")}.`);
  await task(args);
} catch (error) {
  if (!(error instanceof Failure)) throw error;
  if (error.message) say(error.message);
  process.exitCode = error.exitCode;
}
