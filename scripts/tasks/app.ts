import { build } from "../lib/build.ts";
import { withDesktop } from "../lib/display.ts";
import { electronFlags, ensureElectron } from "../lib/electron.ts";
import { run } from "../lib/run.ts";

export async function start(args: string[]): Promise<void> {
  const electron = await ensureElectron();
  await build();
  await withDesktop((env) => run([electron, ".", ...electronFlags(), ...args], { env }));
}

export async function dev(args: string[]): Promise<void> {
  await ensureElectron();
  await run(["npm", "run", "--silent", "build:cli"]);
  await run(["npm", "run", "--silent", "build:phone"]);
  await withDesktop((env) =>
    run(["electron-vite", "dev", "--watch", "--", ...electronFlags(), ...args], { env }),
  );
}
