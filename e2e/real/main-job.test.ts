import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CODEX_MODEL, livedIn } from "#e2e/support/lived-in/lived-in.ts";
import { textOf, turnsOf } from "#e2e/support/moves.ts";
import { inNewTerminal } from "#e2e/support/new-terminal.ts";
import { addAccount, rule, useRules } from "#e2e/support/rules.ts";
import { expect, realTest as test } from "#e2e/support/test.ts";
import { ON_WINDOWS } from "#e2e/support/windows.ts";

test("a quota runs out during a run, and the work goes on under the spare", async ({ box }) => {
  const own = box.signIn("claude", { session: 40, turn: "limit" });
  const spare = await addAccount(box, "claude", { name: "spare" });
  await useRules(box, rule("on", { kind: "switch-running" }, { percent: 99 }));
  await box.json(["shims", "install", "--edit-shell"]);

  const { code, stdout, stderr } = await inNewTerminal(box, 'claude -p "Mend the gutter"');
  expect([code, stdout.trim()], stderr).toEqual([0, "Reply from claude:spare"]);
  expect(turnsOf(own)).not.toEqual([]);
  expect(textOf(turnsOf(spare)[0])).toMatch(/Mend the gutter[^]*Continue where/);
});

test(
  "in a new tmux window, a plain `claude` goes where `rules list` says",
  { tags: ["mac-like"] },
  async ({ box, skip }) => {
    skip(ON_WINDOWS, "Windows has no tmux.");
    const machine = await livedIn(box, {
      user: "claude-and-codex",
      claude: { models: { Fable: 100 } },
    });
    const { claude, codex } = machine;
    await box.json(["rules", "save", "--template", "another-provider"]);
    await box.json(["shims", "install", "--edit-shell"]);
    const changed = machine.snapshot();
    const window = await machine.tmux();
    const listing = async () => (await box.spillway(["rules", "list"])).stdout;

    expect((await window.run('claude -p "hello"')).output).toBe("Reply from claude:default");
    expect(turnsOf(claude)[0].model).toContain("sonnet");
    expect(await listing()).toMatch(/Only for Fable, 100%[^]*A plain Claude launch runs Sonnet/);

    claude.set({ session: 99 });
    // Claude would answer from its own cache for a minute.
    const state = join(box.home, ".claude.json");
    const { cachedUsageUtilization: _, ...rest } = JSON.parse(readFileSync(state, "utf8"));
    writeFileSync(state, JSON.stringify(rest));
    await box.json(["usage", "--refresh"]);
    const { output } = await window.run('claude -p "hello"');
    expect(output).toMatch(
      /Claude session is at 99%\. Launching on Codex[^]*Reply from codex:default/,
    );
    expect([turnsOf(claude).length, turnsOf(codex)[0].model]).toEqual([1, CODEX_MODEL]);
    expect(await listing()).toContain("Firing now");
    expect(changed()).toEqual([]);
  },
);
