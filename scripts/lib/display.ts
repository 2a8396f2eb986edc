import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Failure, hasProgram, say, type Variables } from "./run.ts";
import { installSystemPackages } from "./system-packages.ts";

type Work = (env: Variables) => Promise<void>;

/** For a window that a person is to see. */
export function withDesktop(work: Work): Promise<void> {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (process.platform !== "linux" || DISPLAY || WAYLAND_DISPLAY) return work({});

  say("There is no display, so the window opens on a virtual one. Ctrl-C closes it.");
  return withVirtualDisplay(work);
}

/**
 * For windows that nobody needs to see: on Linux they stay off the developer's screen if they can.
 * Tests that run side by side need a display each, as a display has one focus and one clipboard.
 */
export function withTestDisplay(work: Work, count = 1): Promise<void> {
  const onScreen = process.platform !== "linux" || (process.env.DISPLAY && !hasProgram("Xvfb"));
  return onScreen ? work({}) : withVirtualDisplay(work, count);
}

// Not xvfb-run, which passes no signal on and so leaves the app and the server behind.
async function withVirtualDisplay(work: Work, count = 1): Promise<void> {
  if (!hasProgram("Xvfb")) await installSystemPackages("a virtual display (Xvfb)", ["xvfb"]);

  const folder = mkdtempSync(join(tmpdir(), "spillway-display-"));
  const XAUTHORITY = join(folder, "Xauthority");
  writeFileSync(XAUTHORITY, newAuthority());

  const servers: ChildProcess[] = [];
  const startServer = async (): Promise<string> => {
    const screen = ["-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"];
    const server = spawn("Xvfb", ["-displayfd", "1", "-auth", XAUTHORITY, ...screen], {
      stdio: ["ignore", "pipe", "ignore"],
      // Out of Ctrl-C's reach: the app needs its display until it has closed.
      detached: true,
    });
    servers.push(server);
    // It prints the display's number once it is ready.
    const ready = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    if (ready.done) throw new Failure("The virtual display (Xvfb) did not start.");
    return `:${ready.value}`;
  };

  try {
    const displays: string[] = [];
    while (displays.length < count) displays.push(await startServer());
    await work({ DISPLAY: displays[0], XAUTHORITY, SPILLWAY_TEST_DISPLAYS: displays.join(" ") });
  } finally {
    for (const server of servers) server.kill();
    rmSync(folder, { recursive: true });
  }
}

/** An Xauthority entry for any host and display number. It keeps the machine's other users out. */
function newAuthority(): Buffer {
  const anyFamily = [0xff, 0xff];
  const field = (bytes: Iterable<number> & { length: number }): number[] => [
    0,
    bytes.length,
    ...bytes,
  ];
  const fields = [[], [], Buffer.from("MIT-MAGIC-COOKIE-1"), randomBytes(16)];
  return Buffer.from([...anyFamily, ...fields.flatMap(field)]);
}
