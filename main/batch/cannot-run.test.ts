import { dirname } from "node:path";
import { expect, test } from "vitest";
import { linux } from "#main/system/linux.ts";
import { windows } from "#main/system/windows.ts";
import { couldNotRun } from "./cannot-run.ts";

const SETTING = {
  cwd: import.meta.dirname,
  env: { PATH: dirname(process.execPath), PATHEXT: ".exe;.ts" },
};

test.each([
  [linux, "nod check.js", 127, true],
  [linux, "nod check.js", 1, false],
  [windows, "node check.js", 9009, true],
  [windows, "nod check.js", 1, true],
  [windows, '"no such" | more', 255, true],
  [windows, "node check.js", 1, false],
  [windows, "node check.js", 127, false],
  [windows, "checks --strict", 1, false],
  [windows, "exit 1", 1, false],
  [windows, "%CHECKER% x", 1, false],
])("a validating command that could not run, row %#", (system, command, code, expected) => {
  expect(couldNotRun(command, code, SETTING, system)).toBe(expected);
});
