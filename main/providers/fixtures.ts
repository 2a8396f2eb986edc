import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A throwaway folder with these files, and a command line typed in its `project`. */
export function aMachine(files = {}) {
  const root = mkdtempSync(join(tmpdir(), "launch-"));
  onTestFinished(() => rmSync(root, { recursive: true }));

  const write = (path, content) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(
      join(root, path),
      typeof content === "string" ? content : JSON.stringify(content),
    );
  };
  for (const [path, content] of Object.entries({ "project/.git/HEAD": "", ...files }))
    write(path, content);

  return {
    root,
    write,
    directories: { from: join(root, "a"), to: join(root, "b") },
    typed: (args, env = {}, terminal = { stdin: true, stdout: true }) => ({
      args: typeof args === "string" ? args.split(" ").filter(Boolean) : args,
      env: { HOME: root, ...env },
      cwd: join(root, "project"),
      terminal,
    }),
  };
}
