import { expect, test } from "vitest";
import { versionIn } from "#main/quota/accounts/cli-version.ts";
import { versionNote } from "./cli-checks.ts";

const CLI = { command: "codex", testedVersions: ["0.9.0", "0.177.4"] };

test.each([
  ["codex-cli 0.177.4\n", null],
  ["0.9.0 (Codex 9.9.9)", null],
  ["Codex CLI v0.20.0.\nUpdate to 1.0.0", null],
  ["mise: using node@22.1.0\n0.177.10", "0.177.10 is newer than 0.177.4"],
  ["codex-cli 0.178.0-alpha.3", "0.178.0 is newer"],
  ["0.8.99", "0.8.99 is older than 0.9.0"],
  ["no such option", "did not tell its version"],
])("%j gets the note %j", (printed, words) => {
  expect(versionNote(CLI, versionIn(printed))).toEqual(words && expect.stringContaining(words));
});
