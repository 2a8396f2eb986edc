import { median, range } from "es-toolkit";
import { open, refuse, send, textOf, turnsOf, twoAccounts } from "#e2e/support/moves.ts";
import { createSandbox } from "#e2e/support/sandbox.ts";
import type { StandInAccount } from "#e2e/support/stand-in/account.ts";
import { MINUTE, SECOND } from "#shared/time.ts";

const RUNS = 3;

console.log("A move, from the refused request to the spare account's first (target: 10 s)");
for (const provider of ["claude", "codex"] as const) {
  for (const agents of [1, 4]) {
    const seconds: number[] = [];
    for (let run = 0; run < RUNS; run++) seconds.push(...(await timeMoves(provider, agents)));
    const [usual, slowest] = [median(seconds), Math.max(...seconds)].map((s) => s.toFixed(1));
    console.log(`  ${provider}, ${agents} at once: ${usual} s, the slowest ${slowest} s`);
  }
}

async function timeMoves(provider: "claude" | "codex", count: number): Promise<number[]> {
  const box = await createSandbox({ clis: "real" });
  try {
    const { own, spare } = await twoAccounts(box, provider);
    const agents = await Promise.all(
      range(count).map(async (n) => ({ task: `task-${n}`, terminal: await open(box, provider) })),
    );
    refuse(own, "task-");
    return await Promise.all(
      agents.map(async ({ task, terminal }) => {
        await send(terminal, task);
        await terminal.waitFor(`Reply from ${spare.id}`, MINUTE);
        return (askedAt(spare, task) - askedAt(own, task)) / SECOND;
      }),
    );
  } finally {
    await box.dispose();
  }
}

function askedAt(account: StandInAccount, task: string): number {
  return turnsOf(account).find((turn) => textOf(turn).includes(task))!.at;
}
