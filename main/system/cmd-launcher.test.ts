import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { pastLauncher } from "./cmd-launcher.ts";

const NPM = String.raw`@ECHO off
GOTO start
:find_dp0
SET dp0=%~dp0
EXIT /b
:start
SETLOCAL
CALL :find_dp0
`;
const npmScript = (end) => String.raw`${NPM}
IF EXIST "%dp0%\node.exe" (
  SET "_prog=%dp0%\node.exe"
) ELSE (
  SET "_prog=node"
  SET PATHEXT=%PATHEXT:;.JS;=;%
)

endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & ${end} %*`;
const PNPM = String.raw`@SETLOCAL
@IF NOT DEFINED NODE_PATH (
  @SET "NODE_PATH=C:\store"
) ELSE (
  @SET "NODE_PATH=C:\store;%NODE_PATH%"
)
@IF EXIST "%~dp0\node.exe" (
  "%~dp0\node.exe"  "%~dp0\global\x.js" %*
) ELSE (
  @SET PATHEXT=%PATHEXT:;.JS;=;%
  node  "%~dp0\global\x.js" %*
)`;

/** What `bin/x.cmd` comes to, with paths from the folder that holds `bin` and `node`. */
function started(launcher, others = { "node/node.exe": "" }, variables = {}) {
  const root = mkdtempSync(join(tmpdir(), "launcher-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const folder of ["bin", "node"]) mkdirSync(join(root, folder));
  for (const [path, text] of Object.entries({ "bin/x.cmd": launcher, ...others }))
    writeFileSync(join(root, path), text.replaceAll("\n", "\r\n"));

  const { program, args, env } = pastLauncher({
    program: join(root, "bin/x.cmd"),
    args: ["%A%"],
    env: { PATH: join(root, "node"), ...variables },
  });
  const line = [program, ...args].join(" ").replaceAll(root, "").replaceAll("\\", "/");
  return { line, env };
}

test.each([
  [
    "npm, a script",
    npmScript(String.raw`"%_prog%"  "%dp0%\a b\x.js"`),
    "/node/node.exe /bin/a b/x.js",
  ],
  [
    "npm, a script with flags",
    npmScript(String.raw`"%_prog%" --no-warnings "%dp0%\x.js"`),
    "/node/node.exe --no-warnings /bin/x.js",
  ],
  ["npm, a program", String.raw`${NPM}"%dp0%\..\pkg\x.exe"   %*`, "/pkg/x.exe"],
  ["pnpm", PNPM, "/node/node.exe /bin/global/x.js"],
  ["a wrapper that sets a variable", String.raw`set KEY=1${"\n"}"%~dp0\x.exe" %*`, "/bin/x.cmd"],
  ["a wrapper that adds a flag", String.raw`"%~dp0\x.exe" --model opus %*`, "/bin/x.cmd"],
  ["one with two programs", `"%~dp0a.exe" %*\n"%~dp0b.exe" %*`, "/bin/x.cmd"],
  ["one that calls itself", `"%~dp0x.cmd" %*`, "/bin/x.cmd"],
  ["an empty one", "", "/bin/x.cmd"],
])("behind the launcher of %s", (_, launcher, line) => {
  expect(started(launcher).line).toBe(`${line} %A%`);
});

test("the Node beside a launcher comes first, and with no Node it is left to cmd", () => {
  expect(started(PNPM, { "bin/node.exe": "", "node/node.exe": "" }).line).toMatch(/^\/bin\/node/);
  expect(started(PNPM, {}).line).toBe("/bin/x.cmd %A%");
});

test("Yarn's launcher leads through a second one", () => {
  const inner = { "node/x.cmd": String.raw`@"%~dp0\x.exe" %*` };
  expect(started(String.raw`@"%~dp0\..\node\x.cmd"   %*`, inner).line).toBe("/node/x.exe %A%");
});

test("pnpm's folders go before the user's NODE_PATH", () => {
  const { env } = started(PNPM, undefined, { NODE_PATH: "mine" });
  expect(env.NODE_PATH).toBe(`C:\\store${delimiter}mine`);
});
