// A shell turns `<(…)` into the path of a descriptor that it leaves open. Node passes none on.
import { spawn, spawnSync } from "node:child_process";
import { fstatSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { attempt, memoize, range } from "es-toolkit";

const PATH_OF_DESCRIPTOR = /(?<=^|=)\/(?:dev|proc\/self)\/fd\/(\d+)$/;
const FIRST_FURTHER = 3;

/** What follows stderr in a child's `stdio`, so that it has the descriptors that its arguments name. */
export function furtherStdio(args: readonly string[]): (number | "ignore")[] {
  const named = args.flatMap((arg) => descriptorIn(arg) ?? []);
  return range(FIRST_FURTHER, Math.max(0, ...named) + 1).map((descriptor) =>
    named.includes(descriptor) ? descriptor : "ignore",
  );
}

/**
 * The arguments with a private file in place of each descriptor. A pipe can be read once, and an
 * agent that moves starts more than once. The files go when this process does.
 */
export function withDescriptorsSaved(args: readonly string[]): { args: string[]; remove(): void } {
  const made: string[] = [];
  const save = memoize((descriptor: number): string => {
    const folder = mkdtempSync(join(tmpdir(), "spillway-"));
    made.push(folder);
    const file = join(folder, String(descriptor));
    const [, bytes] = attempt(() => readFileSync(descriptor));
    if (bytes) writeFileSync(file, bytes, { mode: 0o600 });
    else relayTo(descriptor, file);
    return file;
  });
  return {
    args: args.map((arg) => {
      const descriptor = descriptorIn(arg);
      return descriptor === undefined
        ? arg
        : arg.replace(PATH_OF_DESCRIPTOR, () => save(descriptor));
    }),
    remove: () => made.forEach((folder) => rmSync(folder, { recursive: true, force: true })),
  };
}

/** For a descriptor that is for writing, as `>(…)` is: makes a named pipe that leads to it. */
function relayTo(descriptor: number, pipe: string): void {
  spawnSync("/usr/bin/mkfifo", [pipe]);
  // Held until we end, so that the pipe outlasts each agent that writes to it.
  openSync(pipe, "r+");
  const stdio = [openSync(pipe, "r"), descriptor, "ignore" as const];
  spawn("/bin/cat", { stdio, detached: true }).unref();
}

function descriptorIn(arg: string): number | undefined {
  const descriptor = Number(PATH_OF_DESCRIPTOR.exec(arg)?.[1]);
  const isOpen = descriptor >= FIRST_FURTHER && attempt(() => fstatSync(descriptor))[1] !== null;
  return isOpen ? descriptor : undefined;
}
