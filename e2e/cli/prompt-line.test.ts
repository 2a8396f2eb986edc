import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { addAccount, BLOCK, REDIRECT, rule, useRules } from "#e2e/support/rules.ts";
import { expect, test } from "#e2e/support/test.ts";

async function redirected(box) {
  box.signIn("claude", { session: 100, weekly: 100 });
  await addAccount(box, "claude", { name: "work", session: 30 });
  await useRules(box, rule("spare", REDIRECT));
}

test("an agent's own status line marks its account, with the binding window and its reset", async ({
  box,
}) => {
  await redirected(box);
  box.fake("claude", { run: [...box.cli, "usage", "--show", "window,reset,agent"] });

  expect((await box.spillway(["run", "--", "claude"])).stdout).toMatch(
    /▸ Claude\/work 30% session ↻ [23] h.* · Claude\/Personal 100% week ↻ [34] d/,
  );
});

test("a pane's line marks the agent in that pane, and no other", async ({ box }) => {
  await redirected(box);
  box.fake("claude", { waitFor: ["SIGTERM"] });
  const pane = box.start(["sh", "-c", `${box.cli.join(" ")} run -- claude; true`]);
  const emptyPane = box.start(["sleep", "60"]);
  await pane.waitFor("waiting");
  const lineOf = async ({ pid }) => (await box.spillway(["usage", "--pane", String(pid)])).stdout;

  expect(await lineOf(pane)).toMatch(/^▸ Claude\/work 30% · Claude\/Personal 100%/);
  expect(await lineOf(emptyPane)).not.toContain("▸");
});

test.for([
  { words: ["spe"], offers: ["spend"] },
  { words: ["spend", "--by", "m"], offers: ["model"] },
  { words: ["spend", "--json", "--si"], offers: ["--since"] },
  { words: ["rules", "delete", ""], offers: ["stop"] },
  { words: ["override", "set", "co"], offers: ["codex", "copilot"] },
  { words: ["run", "--", "claude", "-"], offers: [] },
])("completes $words", async ({ words, offers }, { box }) => {
  await box.json(["rules", "import", JSON.stringify([rule("stop", BLOCK)])]);
  const { stdout } = await box.spillway(["complete-words", "--", ...words]);

  expect(stdout.match(/^[^\t\n]+/gm) ?? []).toEqual(offers);
});

test.for([
  { shell: ["bash", "--norc", "-i"], load: 'eval "$(spillway completion bash)"' },
  { shell: ["zsh", "-f", "-i"], load: 'eval "$(spillway completion zsh)"' },
  { shell: ["fish", "--no-config", "-i"], load: "spillway completion fish | source" },
])("Tab completes an account in $shell.0", async ({ shell, load }, { box }) => {
  await addAccount(box, "claude", { name: "work" });
  writeFileSync(join(box.clisDir, "spillway"), `#!/bin/sh\nexec ${box.cli.join(" ")} "$@"\n`, {
    mode: 0o755,
  });
  const terminal = box.terminal(shell);
  terminal.type(`${load}; printf 'load%s\\n' ed\r`);
  await terminal.waitFor("loaded");

  terminal.type("spillway spend --account claude:w\t");
  expect(await terminal.waitFor("--account claude:work")).not.toContain("claude:claude");
});
