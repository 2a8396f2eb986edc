import { expect, test } from "vitest";
import { linux } from "#main/system/linux.ts";
import { macos } from "#main/system/macos.ts";
import { windows } from "#main/system/windows.ts";
import { leadsToShim } from "./definitions.ts";
import { pathLine, shellOf, startUpFiles } from "./user-shell.ts";

test.each([
  ["/bin/zsh", linux, `export PATH='/it'\\''s here':"$PATH"`, ["/h/.zshrc", "/h/.zlogin"]],
  ["/bin/bash", macos, `export PATH='/it'\\''s here':"$PATH"`, ["/h/.bashrc", "/h/.profile"]],
  ["/bin/fish", linux, `set -gx PATH '/it'\\''s here' $PATH`, ["/h/.config/fish/config.fish"]],
  ["/bin/nu", linux, expect.any(String), null],
])("the PATH line for %s", (SHELL, system, line, files) => {
  const shell = shellOf({ SHELL }, system);
  expect(pathLine("/it's here", shell)).toEqual(line);
  expect(shell && startUpFiles(shell, { HOME: "/h" })).toEqual(files);
});

test.each([
  ["alias claude='~/.claude/local/claude'", false],
  ["claude=/h/.claude/local/claude", false],
  ["alias claude='npx @anthropic-ai/claude-code'", false],
  ['claude () \n{ \n    /opt/claude "$@"\n}', false],
  ["# Defined in x\nfunction claude --wraps claude\n  /opt/claude $argv\nend", false],
  ["alias claude='claude --verbose'", true],
  ["claude='CLAUDE_CONFIG_DIR=~/.config/claude claude'", true],
  ["alias claude='~/.config/spillway/shims/claude'", true],
  ['claude () {\n\tcommand claude "$@"\n}', true],
])("%j leads to the shim: %s", (definition, leads) => {
  expect(leadsToShim(definition, "claude", "/h/.config/spillway/shims")).toBe(leads);
});

test.each([
  [linux, "/h/.config/spillway"],
  [macos, "/h/Library/Application Support/Spillway"],
  [windows, "/roaming/Spillway"],
])("the data folder on $name is the same for a shell and for cron", (system, folder) => {
  expect(
    system.dataFolder("/h", { APPDATA: "/roaming", XDG_CONFIG_HOME: "/only-in-a-shell" }),
  ).toBe(folder);
});
