import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { livedIn } from "#e2e/support/lived-in/lived-in.ts";
import { BLOCK, rule, useRules, useShims } from "#e2e/support/rules.ts";
import { expect, test } from "#e2e/support/test.ts";

const STRANGER = '#!/bin/sh\necho "${0##*/} of another maker: $*"; cat; exit 3\n';
const NO_GROK = rule("stop", BLOCK, { provider: "grok", percent: 1 });

function link(box, name, to) {
  rmSync(join(box.clisDir, name), { force: true });
  symlinkSync(to, join(box.clisDir, name));
}

test("`agent` obeys the rules of whichever CLI has the name now", async ({ box }) => {
  box.signIn("cursor");
  box.signIn("grok");
  link(box, "agent", "grok");
  await useRules(box, NO_GROK);
  const shim = join(await useShims(box), "agent");

  expect((await box.shell("agent -p hi")).code).toBe(75);
  const cron = await box.run([shim, "-p", "hi"], { env: { PATH: "/usr/bin:/bin" } });
  expect([cron.code, box.launches()]).toEqual([75, []]);

  link(box, "agent", "cursor-agent");
  expect((await box.shell("agent -p 'a: *'")).stdout).toBe("fake cursor as default\n");
  expect(box.launches()).toMatchObject([{ argv: ["-p", "a: *"] }]);
  expect((await box.spillway(["activity"])).stdout).toContain("Launching on Cursor");

  await box.json(["shims", "uninstall"]);
  expect(existsSync(shim)).toBe(false);
});

test.for([
  { when: "it is a program of its own", links: ["agent"] },
  { when: "a version manager links it and `grok` to one program", links: ["agent", "grok"] },
])("another maker's `agent` is left alone when $when", async ({ links }, { box }) => {
  box.signIn("grok");
  link(box, "agent", "grok");
  await useRules(box, NO_GROK);
  const shim = join(await useShims(box), "agent");
  writeFileSync(join(box.home, "launcher"), STRANGER, { mode: 0o755 });
  for (const name of links) link(box, name, join(box.home, "launcher"));

  expect(await box.run([shim, "go"], { input: "piped" })).toMatchObject({
    code: 3,
    stdout: "agent of another maker: go\npiped",
    stderr: "",
  });
  await box.json(["shims", "uninstall"]);
  await useShims(box);
  expect(existsSync(shim)).toBe(false);
});

test("doctor names a missing one, and a file of the user's with that name stays", async ({
  box,
}) => {
  box.signIn("cursor");
  const shim = join(await useShims(box), "agent");
  link(box, "agent", "cursor-agent");
  expect((await box.spillway(["doctor"])).stdout).toContain("`agent` has none");

  writeFileSync(shim, STRANGER);
  await box.json(["shims", "install"]);
  await box.json(["shims", "uninstall"]);
  expect(readFileSync(shim, "utf8")).toBe(STRANGER);
});

test.for(["bash", "zsh", "fish"])(
  "in %s, a CLI installed later gets both its shims",
  async (shell, { box }) => {
    const machine = await livedIn(box, { user: "one-claude", shell });
    await box.json(["shims", "install", "--edit-shell"]);
    const window = await machine.shell();
    box.signIn("cursor");
    await window.run("true");
    expect((await window.run("command -v agent")).code).not.toBe(0);

    box.signIn("grok");
    link(box, "agent", "grok");
    await useRules(box, NO_GROK);
    await window.run("true");
    expect((await window.run("agent -p hi")).code).toBe(75);
  },
);
