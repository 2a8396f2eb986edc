import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { range } from "es-toolkit";
import { REPO, SPILLWAY_CLI } from "#e2e/support/paths.ts";
import { BLOCK, rule, useRules, useShims } from "#e2e/support/rules.ts";
import type { Sandbox } from "#e2e/support/sandbox.ts";
import { expect, test } from "#e2e/support/test.ts";
import { entriesOf } from "#main/system/files.ts";

const NO_ACTIVITY = { code: 0, stdout: "Nothing has happened yet.\n", stderr: "" };

/** In the data folder, where a user has it. */
function ownCache(box: Sandbox): string {
  delete box.env.SPILLWAY_TEST_CODE_CACHE;
  return join(box.spillwayHome, "code-cache");
}

async function filledCache(box: Sandbox): Promise<string> {
  const folder = ownCache(box);
  await box.spillway(["activity"]);
  return join(folder, readdirSync(folder)[0]!);
}

test("a command's compiled code is written once, privately, and then only read", async ({
  box,
}) => {
  const file = await filledCache(box);
  const { ino, mode } = statSync(file);

  expect(await box.spillway(["activity"])).toMatchObject(NO_ACTIVITY);
  expect(statSync(file).ino).toBe(ino);
  expect(mode & 0o077).toBe(0);
});

test("help makes no data folder, and a mistyped command leaves no file", async ({ box }) => {
  const folder = ownCache(box);
  await box.spillway(["--help"]);
  expect(existsSync(box.spillwayHome)).toBe(false);

  await box.spillway(["activity"]);
  await box.spillway(["activty"]);
  expect(readdirSync(folder)).toHaveLength(1);
});

test("a command that stays writes its code without waiting for its end", async ({ box }) => {
  const folder = ownCache(box);
  box.terminal([...box.cli, "mcp"]);

  await expect.poll(() => entriesOf(folder)).toEqual([expect.stringMatching(/mcp.*\.cache$/)]);
});

test("a cache that is months old goes when another is written", async ({ box }) => {
  const old = await filledCache(box);
  utimesSync(old, 0, 0);
  await box.spillway(["budgets"]);

  expect(readdirSync(dirname(old))).toEqual([expect.stringMatching(/budgets/)]);
});

test("a damaged cache is passed over and replaced", async ({ box }) => {
  const file = await filledCache(box);
  const whole = readFileSync(file);
  for (const damaged of [
    Buffer.alloc(0),
    Buffer.alloc(whole.length),
    whole.subarray(0, whole.length >> 1),
    whole.subarray(0, -1),
    Buffer.from(whole).fill(0xa5, 20_000, 24_096),
  ]) {
    writeFileSync(file, damaged);
    expect(await box.spillway(["activity"])).toMatchObject(NO_ACTIVITY);
    expect(readFileSync(file).equals(damaged)).toBe(false);
  }
});

test("a shim whose cache is damaged still applies the rules", async ({ box }) => {
  const folder = ownCache(box);
  box.signIn("claude", { session: 99 });
  await useRules(box, rule("stop", BLOCK));
  await useShims(box);
  await box.shell("claude -p hello");
  const file = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith("shim_"))!,
  );
  writeFileSync(file, readFileSync(file).fill(0xa5, 20_000, 24_096));

  expect((await box.shell("claude -p hello")).code).toBe(75);
});

test("code that V8 refuses, as another Node's, is replaced", async ({ box }) => {
  const file = await filledCache(box);
  const { ino } = statSync(file);
  const [node, script] = box.cli;

  expect(await box.run([node!, "--no-opt", script!, "activity"])).toMatchObject(NO_ACTIVITY);
  expect(statSync(file).ino).not.toBe(ino);
});

test("an upgrade is noticed, even when its source is as long as the old one", async ({ box }) => {
  await filledCache(box);
  const copy = join(box.root, "copy");
  cpSync(dirname(SPILLWAY_CLI), copy, { recursive: true });
  symlinkSync(join(REPO, "node_modules"), join(copy, "node_modules"));
  const help = async () =>
    (await box.run([box.cli[0]!, join(copy, "spillway.cjs"), "help"])).stdout;
  expect(await help()).toContain("held back by quota");

  const main = join(copy, "spillway-main.cjs");
  writeFileSync(main, readFileSync(main, "utf8").replace("held back by", "HELD BACK BY"));
  expect(await help()).toContain("HELD BACK BY quota");
});

test("commands work when they race to write it, and when it cannot be written", async ({ box }) => {
  const folder = ownCache(box);
  const racers = await Promise.all(range(4).map(() => box.spillway(["activity"])));
  expect(racers).toMatchObject(range(4).map(() => NO_ACTIVITY));
  expect(readdirSync(folder)).toHaveLength(1);

  rmSync(folder, { recursive: true });
  writeFileSync(folder, "");
  expect(await box.spillway(["activity"])).toMatchObject(NO_ACTIVITY);
});
