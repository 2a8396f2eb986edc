import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CODEX_MODEL, livedIn } from "#e2e/support/lived-in/lived-in.ts";
import { turnsOf } from "#e2e/support/moves.ts";
import { expect, realTest as test } from "#e2e/support/test.ts";

test(
  "in a new tmux window, a plain `claude` goes where `rules list` says",
  { tags: ["mac-like"] },
  async ({ box }) => {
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
