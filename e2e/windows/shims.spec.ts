import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inNewTerminal } from "#e2e/support/new-terminal.ts";
import { BLOCK, rule, useRules } from "#e2e/support/rules.ts";
import type { Sandbox } from "#e2e/support/sandbox.ts";
import { reg, writeNodeProgram } from "#e2e/support/windows.ts";
import { expect, installInHome, NAME_FOR_CMD, test, turnShimsOn, UNDER_WINE } from "./test.ts";

test.use({ userName: NAME_FOR_CMD });

const keyOf = (box: Sandbox, owner: string) => `${box.env.SPILLWAY_TEST_REGISTRY}\\${owner}`;
const setPath = (key: string, value: string, type = "REG_EXPAND_SZ") =>
  reg("add", key, "/v", "Path", "/t", type, "/d", value, "/f");
const storedPath = (key: string) => reg("query", key, "/v", "Path");

function powerShell(box: Sandbox, policy: "allows scripts" | "refuses scripts") {
  const source = policy === "allows scripts" ? 'console.log("FullLanguage")' : "process.exit(1)";
  writeNodeProgram(join(box.clisDir, "powershell"), source);
}

async function doctorOnShims(box: Sandbox, env = {}) {
  const { checks } = JSON.parse((await box.spillway(["doctor", "--json"], { env })).stdout);
  return checks
    .filter(({ subject }) => subject === "Shims")
    .map(({ level, message }) => `${level}: ${message}`)
    .join("\n");
}

for (const type of ["REG_EXPAND_SZ", "REG_SZ"]) {
  test(`a PATH of type ${type} gains one folder, and is put back as it was`, async ({ box }) => {
    const key = keyOf(box, "user");
    setPath(key, `%USERPROFILE%\\bin;;"C:\\a b";${"C:\\long;".repeat(300)}`, type);
    const before = storedPath(key);
    await turnShimsOn(box);
    await turnShimsOn(box);

    const after = storedPath(key);
    expect(after.match(/\\spillway\\shims;/g)).toHaveLength(1);
    expect(after.replace(/\w:\\[^;]*\\spillway\\shims;/, "")).toBe(before);

    await box.json(["shims", "uninstall"]);
    expect(storedPath(key)).toBe(before);
    expect(readdirSync(join(box.spillwayHome, "shims"))).toEqual([]);
  });
}

test("a folder that the user had on PATH stays there", async ({ box }) => {
  const [key, folder] = [keyOf(box, "user"), join(box.home, "bin")];
  setPath(key, `${box.clisDir};${folder}`);
  const before = storedPath(key);

  const report = await box.json(["shims", "install", "--edit-shell", "--dir", folder]);
  expect(report.obstacles).toEqual([]);
  await box.json(["shims", "uninstall"]);
  expect(storedPath(key)).toBe(before);
});

test("a PATH that cannot be read is not written", async ({ box }) => {
  const key = keyOf(box, "user");
  setPath(key, "1", "REG_DWORD");

  const { code, stderr } = await box.spillway(["shims", "install", "--edit-shell"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("cannot be read or changed")]);
  expect(storedPath(key)).toContain("REG_DWORD");
});

test("the user's real PATH is changed, and put back", async ({ box }) => {
  test.skip(!process.env.CI, "Only on a Windows that is thrown away afterwards.");
  delete box.env.SPILLWAY_TEST_REGISTRY;
  const stored = () => reg("query", "HKCU\\Environment").split("\n").toSorted();
  const before = stored();

  expect((await box.json(["shims", "install", "--edit-shell"])).obstacles).toEqual([]);
  expect(stored().join()).toContain("\\spillway\\shims");
  await box.json(["shims", "uninstall"]);
  expect(stored()).toEqual(before);
});

test("doctor names what goes past the shims", async ({ box }) => {
  powerShell(box, "allows scripts");
  const { directory } = await box.json(["shims", "install"]);
  expect(await doctorOnShims(box)).toMatch(/^problem: .*not first on your PATH.*--edit-shell/);

  await turnShimsOn(box);
  expect(await doctorOnShims(box)).toMatch(/^ok: They work.*\nok: .*with no shell.*$/);

  const PATH = `${box.env.PATH};${directory}`;
  expect(await doctorOnShims(box, { PATH })).toMatch(/^problem: In this terminal.*profile/);

  setPath(keyOf(box, "machine"), box.clisDir, "REG_SZ");
  expect(await doctorOnShims(box)).toContain(`move ${box.clisDir} from the machine's PATH`);
});

test("PowerShell gets a script only while it would run one", async ({ box }) => {
  const script = join(box.spillwayHome, "shims/claude.ps1");
  powerShell(box, "allows scripts");
  await turnShimsOn(box);
  expect(existsSync(script)).toBe(true);

  powerShell(box, "refuses scripts");
  expect(await doctorOnShims(box)).toMatch(/^problem: PowerShell no longer runs scripts/);

  await turnShimsOn(box);
  expect(existsSync(script)).toBe(false);
  expect(await doctorOnShims(box)).toMatch(/^ok: They work[^]*warning: .*Set-ExecutionPolicy/);
});

test("with its Node gone a shim takes another, and with Spillway gone the CLI still starts", async ({
  box,
}) => {
  box.signIn("claude", { session: 99 });
  await useRules(box, rule("stop", BLOCK));
  const installed = await installInHome(box);
  // Wine's cmd cannot run npm's own launcher.
  writeFileSync(join(box.clisDir, "claude.cmd"), "@echo the real one got %*\r\n");
  await turnShimsOn(box);

  renameSync(join(installed, "node.exe"), join(installed, "node.old"));
  expect((await inNewTerminal(box, "claude -p hi")).code).toBe(75);

  renameSync(join(installed, "out"), join(installed, "gone"));
  expect(await inNewTerminal(box, "claude -p hi")).toMatchObject({
    code: 0,
    stdout: "the real one got -p hi\r\n",
    stderr: expect.stringContaining("starts without quota rules"),
  });
});

test("a shim can be rewritten while its agent runs", async ({ box }) => {
  test.skip(UNDER_WINE, "Wine's cmd, unlike that of Windows, holds a running script open.");
  box.signIn("claude");
  await turnShimsOn(box);
  await installInHome(box);
  box.fake("claude", { run: [...box.cli, "shims", "install"] });

  expect(await inNewTerminal(box, "claude -p hi")).toMatchObject({ code: 0, stderr: "" });
  expect(box.launches()).toHaveLength(1);
});

test.describe(() => {
  test.use({ userName: "" });

  test("a shim of version 0.1 still works, and installing renews it", async ({ box }) => {
    box.signIn("claude", { session: 99 });
    await useRules(box, rule("stop", BLOCK));
    const [directory, [node, script]] = [join(box.spillwayHome, "shims"), box.cli];
    const released = [
      "@rem spillway-shim: passes claude through your quota rules.",
      "@echo off",
      'set "ELECTRON_RUN_AS_NODE=1"',
      `"${node}" "${script}" run -- claude %*`,
      "exit /b %errorlevel%",
    ];
    mkdirSync(directory);
    writeFileSync(join(directory, "claude.cmd"), released.join("\r\n"));
    setPath(keyOf(box, "user"), `${directory};${box.clisDir}`, "REG_SZ");

    expect((await inNewTerminal(box, "claude -p hi")).code).toBe(75);
    expect(await doctorOnShims(box)).toContain("An earlier Spillway wrote them");
    expect((await box.json(["shims", "install"])).obstacles).toEqual([]);
    await box.json(["shims", "uninstall"]);
    expect(storedPath(keyOf(box, "user"))).not.toContain(directory);
  });
});
