import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { REPO } from "#e2e/support/paths.ts";
import { BLOCK, rule, useRules, useShims } from "#e2e/support/rules.ts";
import { expect, test } from "#e2e/support/test.ts";
import { quote } from "#main/system/shell-words.ts";

/** Another tool's shim, which skips only itself. */
function foreignShim(box, launch) {
  const folder = join(box.home, "other");
  mkdirSync(folder);
  const script = `#!/bin/sh
echo lap >> "$HOME/laps"
IFS=:
for d in $PATH; do [ "$d" != "${folder}" ] && [ -x "$d/claude" ] && { ${launch}; }; done`;
  writeFileSync(join(folder, "claude"), script, { mode: 0o755 });
  return folder;
}

/** Writes shims into ~/shims from a copy of the command, and returns that copy's folder. */
async function shimsOfACopy(box) {
  const copy = join(box.root, "app");
  cpSync(join(REPO, "out/cli"), copy, { recursive: true });
  const install = ["shims", "install", "--dir", join(box.home, "shims")];
  const env = { NODE_PATH: join(REPO, "node_modules") };
  expect((await box.run([box.cli[0], join(copy, "spillway.cjs"), ...install], { env })).code).toBe(
    0,
  );
  return copy;
}

test.for([
  { order: "ours first", launch: 'exec "$d/claude" "$@"' },
  { order: "ours first", launch: '"$d/claude" --verbose "$@"; exit $?' },
  { order: "theirs first", launch: 'exec "$d/claude" "$@"' },
])(
  "with another tool's shim ($order, $launch), the real CLI runs once, and so does its child",
  async ({ order, launch }, { box }) => {
    const { dir } = box.signIn("claude");
    const child = box.signIn("claude", { name: "child" });
    const original = box.env.PATH;
    const shims = [await useShims(box), foreignShim(box, launch)];
    box.env.PATH = [...(order === "ours first" ? shims : shims.toReversed()), original].join(":");
    box.fake({ dir }, { run: ["env", `CLAUDE_CONFIG_DIR=${child.dir}`, "claude", "-p", "hi"] });

    expect((await box.shell("claude -p hi")).code).toBe(0);
    expect(box.launches().map(({ account }) => account)).toEqual(["default", "child"]);
    expect(readFileSync(join(box.home, "laps"), "utf8")).toBe("lap\nlap\n");
    expect(
      (await box.json(["activity"])).entries.filter(({ kind }) => kind === "launch"),
    ).toHaveLength(2);
  },
);

test("the CLI is found anew at each launch, even under cron's bare environment", async ({
  box,
}) => {
  box.signIn("claude", { session: 99 });
  await useRules(box, rule("Nightly", { ...BLOCK, scope: "scheduled" }));
  const shim = join(await useShims(box), "claude");
  const moved = join(box.home, ".nvm/versions/node/v26.1.0/bin");
  mkdirSync(moved, { recursive: true });
  renameSync(join(box.clisDir, "claude"), join(moved, "claude"));

  const bare = [
    `HOME=${box.home}`,
    "PATH=/usr/bin:/bin",
    `SPILLWAY_TEST_SYSTEM=${box.env.SPILLWAY_TEST_SYSTEM}`,
  ];
  const cron = (...variables) => box.run(["env", "-i", ...bare, ...variables, shim]);
  expect((await cron()).stdout).toBe("fake claude as default\n");
  expect((await cron("SPILLWAY_ORIGIN=scheduled")).code).toBe(75);
});

test("an orphaned shim falls through to the real CLI, with one warning", async ({ box }) => {
  box.signIn("claude");
  rmSync(await shimsOfACopy(box), { recursive: true });

  const shims = join(box.home, "shims");
  box.env.PATH = [shims, foreignShim(box, 'exec "$d/claude" "$@"'), box.env.PATH].join(":");
  const result = await box.shell("claude -p 'a *'", { input: "piped" });
  expect(result).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^Spillway warning: [^\n]*\n$/),
  });
  expect(box.launches()).toMatchObject([{ argv: ["-p", "a *"], stdin: "piped" }]);
});

test("the shell's file is edited only when asked, and comes back byte for byte", async ({
  box,
}) => {
  box.env.SHELL = "/bin/sh";
  const profile = join(box.home, ".profile");
  const original = Buffer.from("alias caf\xE9=true", "latin1");
  writeFileSync(profile, original);

  const { stdout } = await box.spillway(["shims", "install"]);
  expect(stdout).toContain(`export PATH=${quote(join(box.spillwayHome, "shims"))}:"$PATH"`);
  expect(readFileSync(profile)).toEqual(original);

  await box.json(["shims", "install", "--edit-shell"]);
  await box.json(["shims", "install", "--edit-shell"]);
  const shim = (await box.shell(". ~/.profile; command -v claude")).stdout.trim();
  expect(dirname(shim)).toBe(join(box.spillwayHome, "shims"));

  await box.json(["shims", "install", "--edit-shell", "--dir", join(box.home, "second")]);
  await box.json(["shims", "uninstall"]);
  expect([readFileSync(profile), existsSync(shim)]).toEqual([original, false]);
});

test("the real CLI is never overwritten or removed", async ({ box }) => {
  const real = readFileSync(join(box.clisDir, "claude"));
  expect(await box.spillway(["shims", "install", "--dir", box.clisDir])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("left alone"),
  });
  await box.json(["shims", "uninstall", "--dir", box.clisDir]);
  expect(readFileSync(join(box.clisDir, "claude"))).toEqual(real);
});

test.for([
  { origin: "scheduled", code: 1, starts: 0 },
  { origin: " WebHook ", code: 1, starts: 0 },
  { origin: "manual", code: 0, starts: 1 },
  { origin: undefined, code: 0, starts: 1 },
])(
  "when the gate crashes, origin $origin exits $code",
  async ({ origin, code, starts }, { box }) => {
    box.signIn("claude");
    const copy = await shimsOfACopy(box);
    writeFileSync(join(copy, "shim.cjs"), "process.exit(9)");
    const env = { SPILLWAY_ORIGIN: origin };

    expect(await box.shell("~/shims/claude -p hi", { env })).toMatchObject({
      code,
      stderr: expect.stringMatching(/^[^\n]*rules[^\n]*\n$/),
    });
    expect(box.launches()).toHaveLength(starts);

    rmSync(copy, { recursive: true });
    expect((await box.shell("~/shims/claude -p hi", { env })).code).toBe(0);
  },
);
