import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { foldersOnPath, programsIn } from "#main/system/find-program.ts";
import { POWERSHELL_FOLDER, windowsTool } from "#main/system/windows-tools.ts";
import { scriptFiles, writeScripts } from "./script-files.ts";
import { cmdScript, powerShellText } from "./scripts.ts";

const FOLDERS = [
  ...foldersOnPath(process.env),
  windowsTool(POWERSHELL_FOLDER),
  String.raw`C:\Program Files\PowerShell\7`,
  String.raw`C:\Program Files\Git\bin`,
];
const installed = (name) => programsIn(FOLDERS, name)[0];

/** Prints its arguments, the data folder and, if asked, its input, all in ASCII. */
const ECHO = `
const args = process.argv.slice(2);
const input = args.includes("read") ? require("node:fs").readFileSync(0, "utf8").trim() : undefined;
const seen = { args, input, home: process.env.SPILLWAY_HOME };
console.log(encodeURIComponent(JSON.stringify(seen)));
process.exitCode = 7;`;

function aShim(changes = {}) {
  const folder = mkdtempSync(join(tmpdir(), "O’Brien's 李 & $x [1] 100%-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const recipe = {
    command: "agent",
    purpose: "spillway-shim",
    node: process.execPath,
    script: join(folder, "echo.cjs"),
    args: ["--", "agent"],
    dataFolder: folder,
    whenGone: "It is gone.",
    fallback: process.execPath,
    ...changes,
  };
  writeFileSync(join(folder, "echo.cjs"), ECHO);
  writeScripts(folder, recipe, { forPowerShell: true });
  return { folder, recipe, ...scriptFiles(folder, "agent") };
}

function run(program, args) {
  const env = { ...process.env, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
  const { stdout, stderr, status } = spawnSync(program, args, { encoding: "utf8", env });
  const seen = stdout.match(/^%7B.*/gm)?.map((line) => JSON.parse(decodeURIComponent(line)));
  return { seen, stdout, stderr, status };
}

test("the script for cmd holds only ASCII, and opens the same whatever its paths", () => {
  const [plain, odd] = [{ node: "C:\\node.exe" }, { node: "C:\\José\\李\\node.exe" }].map(
    (changes) => cmdScript({ ...aShim().recipe, ...changes }).text,
  );
  expect(odd).toMatch(/^[ -~\r\n]+$/);
  expect(odd.split("\n:choose")[0]).toBe(plain.split("\n:choose")[0]);
});

describe.runIf(installed("sh"))("in sh, as Git Bash has it", () => {
  const typed = (shim, line) => run(installed("sh"), ["-c", `"$0" ${line}`, shim.bash]);

  test("arguments and the exit code pass through", () => {
    const shim = aShim();
    expect(typed(shim, `'%PATH% & "a"' '' 'x\ny'`)).toMatchObject({
      status: 7,
      seen: [{ args: ["--", "agent", '%PATH% & "a"', "", "x\ny"], home: shim.folder }],
    });
  });

  test("with Spillway gone, the real program starts", () => {
    const gone = aShim({ script: join(tmpdir(), "gone.cjs") });
    expect(typed(gone, "-p 6*7")).toMatchObject({ stdout: "42\n", stderr: "It is gone.\n" });
  });
});

// GitHub's runners have these. Elsewhere they may be skipped.
for (const name of ["powershell", "pwsh"]) {
  describe.runIf(installed(name))(`in ${name}`, { timeout: 120_000 }, () => {
    const typed = (lines) => {
      const encoded = Buffer.from(lines.join("\n"), "utf16le").toString("base64");
      const flags = ["-NoProfile", "-NonInteractive", "-ExecutionPolicy", "RemoteSigned"];
      return run(installed(name), [...flags, "-EncodedCommand", encoded]);
    };

    test("a shim's program gets what it would get with no shim", () => {
      const shim = aShim();
      const lines = [
        "-p '%APPDATA% ^&|<>! José 李'",
        `-p 'say "hi"' "first\`nsecond" ''`,
        "-p ('long ' * 2500)",
        "mcp add name -- npx -y server -- more",
        "--allowedTools Read,Edit -- a,b",
        "-c:x --model=opus 007 1e3 0x10 1.10 $true $null",
        "$list (1 + 1) -p",
        "first @list last",
        "",
      ];
      const calls = (program) => lines.map((line) => `& ${program} ${line}`);
      const direct = [process.execPath, shim.recipe.script, "--", "agent"].map(powerShellText);
      const { seen, stderr } = typed([
        "$list = 'a b', 'c'",
        ...calls(direct.join(" ")),
        ...calls(powerShellText(shim.powerShell)),
      ]);

      const args = seen?.map((each) => each.args) ?? [];
      expect(args, stderr).toHaveLength(2 * lines.length);
      expect(args.slice(lines.length)).toEqual(args.slice(0, lines.length));
    });

    test("input and the exit code pass through, and the session keeps no variable", () => {
      const shim = aShim({ node: join(tmpdir(), "gone.exe") });
      const { seen, stdout } = typed([
        `'piped' | & ${powerShellText(shim.powerShell)} read -- x`,
        '"ended $LASTEXITCODE with [$env:SPILLWAY_HOME]"',
      ]);

      expect(seen).toEqual([
        { args: ["--", "agent", "read", "--", "x"], input: "piped", home: shim.folder },
      ]);
      expect(stdout).toContain("ended 7 with []");
    });

    test("with Spillway gone, the real program starts", () => {
      const gone = aShim({ script: join(tmpdir(), "gone.cjs") });
      expect(typed([`& ${powerShellText(gone.powerShell)} -p 6*7`])).toMatchObject({
        stdout: expect.stringContaining("42"),
        stderr: expect.stringContaining("It is gone."),
      });
    });
  });
}
