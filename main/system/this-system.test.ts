import { expect, test } from "vitest";
import { systemOf } from "./this-system.ts";

test.each([
  ["linux", undefined, "linux"],
  ["darwin", undefined, "macos"],
  ["win32", undefined, "windows"],
  ["linux", "macos:/home/test", "macos"],
  ["linux", "windows:/home/test", "windows"],
  ["linux", "macos", "linux"],
  ["linux", "macos:/tmp/another-home", "linux"],
  ["darwin", "plan9:/home/test", "macos"],
])("%s with SPILLWAY_TEST_SYSTEM=%s acts as %s", (platform, SPILLWAY_TEST_SYSTEM, name) => {
  expect(systemOf(platform, { HOME: "/home/test", SPILLWAY_TEST_SYSTEM }).name).toBe(name);
});
