import { appendFileSync, existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { livedIn } from "#e2e/support/lived-in/lived-in.ts";
import { BLOCK, rule, useRules } from "#e2e/support/rules.ts";
import { expect, test } from "#e2e/support/test.ts";

const SHELLS = [
  { shell: "bash", file: ".bashrc", prepend: 'export PATH="$HOME/.local/bin:$PATH"' },
  { shell: "zsh", file: ".zshrc", prepend: 'export PATH="$HOME/.local/bin:$PATH"' },
  { shell: "fish", file: ".config/fish/config.fish", prepend: "set -gx PATH ~/.local/bin $PATH" },
];

const turnOn = (box) => box.json(["shims", "install", "--edit-shell"]);
const append = (box, file, line) => appendFileSync(join(box.home, file), `${line}\n`);
const obstacles = async (box) => (await box.json(["shims", "status"])).obstacles;
const obstacle = (kind, text) => ({ kind, message: expect.stringContaining(text) });

test.for(SHELLS)(
  "$shell reaches the shims, whatever changes PATH later",
  async ({ shell, file, prepend }, { box }) => {
    const machine = await livedIn(box, {
      user: "claude-and-codex",
      shell,
      claude: { session: 99 },
    });
    await useRules(box, rule("stop", BLOCK));
    await turnOn(box);
    append(box, file, prepend);
    expect(await obstacles(box)).toEqual([]);

    const script = await box.run([shell, "-lc", "claude -p hi"], { env: machine.desktopEnv });
    expect(script.code).toBe(75);
    for (const window of [await machine.shell(), await machine.tmux()]) {
      expect((await window.run("claude -p hi")).code).toBe(75);
      await window.run("nvm use");
      expect((await window.run("command -v codex")).output).toBe(`${box.spillwayHome}/shims/codex`);
    }
    expect(box.launches()).toEqual([]);
  },
);

test.for(SHELLS)(
  "in $shell, a CLI installed later gets its shim, and all comes off again",
  async ({ shell }, { box }) => {
    const machine = await livedIn(box, { user: "one-claude", shell });
    const changed = machine.snapshot();
    await turnOn(box);
    await turnOn(box);
    const window = await machine.shell();
    expect((await window.run("command -v grok")).code).not.toBe(0);

    box.signIn("grok");
    await window.run("true");
    expect((await window.run("command -v grok")).output).toBe(`${box.spillwayHome}/shims/grok`);
    expect(await window.run("grok -p hi")).toEqual({ code: 0, output: "fake grok as default" });

    await box.json(["shims", "uninstall"]);
    await window.run("true");
    expect([changed(), existsSync(join(box.spillwayHome, "shims/grok"))]).toEqual([[], false]);
  },
);

test.for(SHELLS)("in $shell, an alias to a path is named", async ({ shell, file }, { box }) => {
  await livedIn(box, { user: "claude-and-codex", shell });
  const local = join(box.home, ".claude/local");
  mkdirSync(local);
  renameSync(join(box.home, ".local/bin/claude"), join(local, "claude"));
  append(box, file, "alias claude=~/.claude/local/claude\nalias codex='codex --search'");

  expect((await turnOn(box)).obstacles).toEqual([
    { kind: "alias", message: expect.stringMatching(`alias .claude., on line \\d+ of .*${file}`) },
  ]);
  expect((await box.spillway(["doctor"])).code).toBe(1);
  // What is left once the alias is deleted.
  expect((await box.run([shell, "-lc", "command claude -p hi"])).code).toBe(0);
});

test("a line after ours that undoes it in scripts is named, and installing again mends it", async ({
  box,
}) => {
  await livedIn(box, { user: "one-claude", shell: "bash" });
  await turnOn(box);
  append(box, ".profile", SHELLS[0].prepend);

  expect(await obstacles(box)).toEqual([obstacle("start-up-file", ".profile changes PATH")]);
  expect((await turnOn(box)).obstacles).toEqual([]);
});

test.for(["install", "uninstall"])(
  "the line of the first release is told of, and %s takes it out",
  async (step, { box }) => {
    const changed = (await livedIn(box, { user: "one-claude", shell: "bash" })).snapshot();
    const { pathLine, directory } = await box.json(["shims", "install"]);
    append(box, ".bashrc", `\n${pathLine} # added by Spillway`);
    box.env.PATH = `${directory}:${box.env.PATH}`;
    expect(await box.spillway(["doctor"])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/\.bashrc has the line of an earlier.*install --edit-shell/),
    });

    if (step === "install") {
      await turnOn(box);
      expect((await box.spillway(["doctor"])).code).toBe(0);
    }
    await box.json(["shims", "uninstall"]);
    expect(changed()).toEqual([]);
  },
);

test("a bash user with only .profile gets no .bash_profile that would hide it", async ({ box }) => {
  await livedIn(box, { user: "one-claude", shell: "bash" });
  append(box, ".profile", "echo from .profile");
  await turnOn(box);

  expect(existsSync(join(box.home, ".bash_profile"))).toBe(false);
  expect((await box.run(["bash", "-lc", "command -v claude"])).stdout).toBe(
    `from .profile\n${box.spillwayHome}/shims/claude\n`,
  );
});

test("zsh's files are found where .zshenv has moved them", async ({ box }) => {
  await livedIn(box, { user: "one-claude", shell: "zsh" });
  writeFileSync(join(box.home, ".zshenv"), "ZDOTDIR=~/.config/zsh\n");

  expect((await turnOn(box)).obstacles).toEqual([]);
  await box.json(["shims", "uninstall"]);
  expect(existsSync(join(box.home, ".config/zsh/.zshrc"))).toBe(false);
});

test.for([
  { line: "echo Welcome; read -p 'Update? ' answer", kinds: [] },
  { line: '[ -z "$TMUX" ] && exec tmux', kinds: [] },
  { line: "set -u", kinds: [] },
  { line: "claude() { ~/.local/bin/claude; }", kinds: ["alias"] },
  { line: "exec true", kinds: ["no-answer"] },
  { line: "sleep 600", kinds: ["no-answer"] },
])("a .bashrc with `$line` is judged", async ({ line, kinds }, { box }) => {
  await livedIn(box, { user: "one-claude", shell: "bash" });
  append(box, ".bashrc", line);
  expect((await turnOn(box)).obstacles.map(({ kind }) => kind)).toEqual(kinds);
});
