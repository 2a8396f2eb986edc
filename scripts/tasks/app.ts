import { build } from "../lib/build.ts";
import { withDesktop } from "../lib/display.ts";
import { ensureElectron } from "../lib/electron.ts";
import { isRoot, run } from "../lib/run.ts";

// Chromium refuses to start as root with its sandbox on.
const ELECTRON_FLAGS = isRoot ? ["--no-sandbox"] : [];

export async function start(args: string[]): Promise<void> {
  const electron = await ensureElectron();
  await build();
  await withDesktop((env) => run([electron, ".", ...ELECTRON_FLAGS, ...args], { env }));
}

export async function dev(args: string[]): Promise<void> {
  await ensureElectron();
  await run(["npm", "run", "--silent", "build:cli"]);
  await withDesktop((env) =>
    run(["electron-vite", "dev", "--watch", "--", ...ELECTRON_FLAGS, ...args], { env }),
  );
}
