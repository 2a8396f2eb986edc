import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { median, range } from "es-toolkit";
import {
  addAccount,
  BLOCK,
  REDIRECT,
  rule,
  TO_CODEX,
  useRules,
  useShims,
} from "#e2e/support/rules.ts";
import { createSandbox, type Sandbox } from "#e2e/support/sandbox.ts";

const RUNS = 60;

console.log("What a shim adds to a launch, with fresh readings");
for (const size of [
  { rules: 20, accounts: 2 },
  { rules: 200, accounts: 20 },
]) {
  const box = await createSandbox();
  try {
    await measure(box, size);
  } finally {
    await box.dispose();
  }
}

async function measure(box: Sandbox, size: { rules: number; accounts: number }): Promise<void> {
  box.signIn("claude", { session: 60 });
  box.signIn("codex");
  for (const index of range(size.accounts - 2)) {
    await addAccount(box, index % 2 ? "codex" : "claude", { name: `account-${index}` });
  }
  // None is met, so every rule is judged.
  const actions = [BLOCK, REDIRECT, TO_CODEX];
  await useRules(
    box,
    ...range(size.rules).map((index) =>
      rule(`rule-${index}`, actions[index % 3]!, { percent: 99 - (index % 30) }),
    ),
  );
  const shim = join(await useShims(box), "claude");

  // An agent that ends at once, so that its own start is not in the figure.
  const agent = join(box.clisDir, "claude");
  rmSync(agent);
  writeFileSync(agent, "#!/bin/sh\n", { mode: 0o755 });

  // With this set, Node reads every certificate as it starts, which would flatter the ratio.
  delete box.env.NODE_EXTRA_CA_CERTS;
  const node = box.cli[0]!;
  const commands = { node: [node, "-e", "0"], agent: [agent], shim: [shim, "-p", "hello"] };
  const requests = box.standIn.requests.length;
  const rounds = range(RUNS).map(() => Object.values(commands).map((argv) => timeOf(argv, box)));
  const [bare = 0, direct = 0, shimmed = 0] = range(3).map((column) =>
    median(rounds.map((round) => round[column]!)),
  );
  const { entries } = await box.json(["activity", "--limit", "1000"]);
  const judged = entries.filter(({ kind }: { kind: string }) => kind === "launch").length;
  if (judged !== RUNS) throw new Error(`Only ${judged} of ${RUNS} launches passed the gate.`);

  const added = shimmed - direct;
  console.log(
    `  ${size.rules} rules, ${size.accounts} accounts: ${(added / bare).toFixed(2)}× \`node -e 0\``,
    `(${added.toFixed(1)} ms; Node ${bare.toFixed(1)} ms),`,
    `${box.standIn.requests.length - requests} requests. Target: 2× at most, and none.`,
  );
}

function timeOf([program = "", ...args]: string[], { env, project }: Sandbox): number {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, { env, cwd: project, encoding: "utf8" });
  if (status !== 0 || stderr) throw new Error(`${program} ended with ${status}: ${stderr}`);
  return performance.now() - start;
}
