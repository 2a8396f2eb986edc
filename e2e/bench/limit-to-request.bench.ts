import { readFileSync } from "node:fs";
import { type Cli, directoryOf } from "#e2e/support/histories.ts";
import { writeLongHistory } from "#e2e/support/long-histories.ts";
import { open, send, turnsOf } from "#e2e/support/moves.ts";
import { rule, useRules, useShims } from "#e2e/support/rules.ts";
import { createSandbox } from "#e2e/support/sandbox.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import { peakMbIn } from "./measure-command.ts";

const MB = 1_000_000;
const RESUME = { claude: ["claude", "--resume"], codex: ["codex", "resume"] };

console.log(
  "A hand-over, from the refused request to the other CLI's first (target: 5 s and 150 MB)",
);
for (const [from, to] of [
  ["claude", "codex"],
  ["codex", "claude"],
] as const) {
  for (const megabytes of [1, 100])
    console.log(`  ${from} to ${to}, ${megabytes} MB: ${await measure(from, to, megabytes * MB)}`);
}

async function measure(from: Cli, to: Cli, bytes: number): Promise<string> {
  const box = await createSandbox({ clis: "real" });
  try {
    const [own, other] = [box.signIn(from), box.signIn(to)];
    const over = { kind: "switch-running", provider: to };
    await useRules(box, rule("over", over, { provider: from, percent: 99 }));
    await useShims(box);
    const history = { directory: directoryOf(box, from), cwd: box.project, bytes };
    const id = writeLongHistory(from, { ...history, outputBytes: 10_000 });

    const terminal = await open(box, from, [...RESUME[from], id]);
    own.set({ turn: "limit" });
    await send(terminal, "last-task");
    await terminal.waitFor(`Reply from ${other.id}`, MINUTE);

    const seconds = (turnsOf(other)[0]!.at - own.turns().at(-1)!.at) / SECOND;
    const peakMb = peakMbIn(readFileSync(`/proc/${terminal.pid}/status`, "utf8"));
    return `${seconds.toFixed(1)} s, ${Math.round(peakMb)} MB of our own`;
  } finally {
    await box.dispose();
  }
}
