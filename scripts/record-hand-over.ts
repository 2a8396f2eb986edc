/**
 * Records docs/images/hand-over.svg: `node scripts/record-hand-over.ts`. The CLIs, their tools and
 * the hand-over are real. The stand-ins play the models and the limit, and the pace is set for reading.
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { writeFiles } from "#e2e/support/lived-in/files.ts";
import { READY } from "#e2e/support/moves.ts";
import { REPO } from "#e2e/support/paths.ts";
import { rule, useRules as saveRules, useShims as installShims } from "#e2e/support/rules.ts";
import { createSandbox, type Sandbox } from "#e2e/support/sandbox.ts";
import { playClaude, playCodex } from "#e2e/support/scripted-models.ts";
import { claudeService } from "#e2e/support/stand-in/claude.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import { ensureRealClis } from "./lib/real-clis.ts";
import { TerminalFilm } from "./lib/terminal-film.ts";

const TASK = "Fix the failing cart tests";
const ANSWER =
  "Claude had fixed the quantity in total(). I added the missing discount, and both tests pass.";

const PROJECT = {
  "package.json": { type: "module", scripts: { test: "node cart.test.js" } },
  "cart.js": `export function total(items, discount = 0) {
  const sum = items.reduce((all, item) => all + item.price, 0);
  return sum;
}
`,
  "cart.test.js": `import { total } from "./cart.js";
const cart = [{ price: 5, quantity: 2 }];
console.log(total(cart) === 10 ? "pass" : "FAIL", "counts the quantity");
console.log(total(cart, 0.1) === 9 ? "pass" : "FAIL", "takes off the discount");
`,
};

function playModels(box: Sandbox): void {
  const file_path = join(box.project, "cart.js");
  const calls = [
    { name: "Bash", input: { command: "node cart.test.js" } },
    { name: "Read", input: { file_path } },
    {
      name: "Edit",
      input: { file_path, old_string: "item.price", new_string: "item.price * item.quantity" },
    },
  ];
  playClaude(box, (results, { body }) => {
    const call = (body as { tools?: unknown[] }).tools?.length ? calls[results.length] : undefined;
    // From here on the stand-in answers, with the limit.
    if (call === calls.at(-1)) claudeService.addRoutes(box.standIn);
    return call ?? { text: TASK };
  });

  const patch =
    "*** Begin Patch\n*** Update File: cart.js\n@@\n-  return sum;\n+  return sum * (1 - discount);\n*** End Patch";
  const scripts = [
    `text(await tools.apply_patch(${JSON.stringify(patch)}))`,
    `text(await tools.exec_command({cmd:"node cart.test.js"}))`,
  ];
  playCodex(box, (_, { body }) => {
    if ((body as { text?: { format?: unknown } }).text?.format) return { text: TASK };
    const script = scripts.shift();
    return script ? { script } : { text: ANSWER };
  });
}

async function record(box: Sandbox): Promise<TerminalFilm> {
  box.signIn("claude", { session: 97, turn: "limit" });
  box.signIn("codex");
  writeFiles(box.project, PROJECT);
  const toCodex = { kind: "switch-running", provider: "codex" };
  await saveRules(box, { ...rule("over", toCodex, { percent: 99 }), name: "Keep working" });
  await installShims(box);
  playModels(box);

  const argv = ["claude", "--permission-mode", "acceptEdits", "--allowedTools=Bash(node:*)"];
  const terminal = box.terminal(argv, { env: { COLORTERM: "truecolor" } });
  terminal.resize(100, 26);
  await terminal.waitFor(READY.claude, MINUTE);

  const film = new TerminalFilm(terminal.display);
  film.shoot(SECOND);
  let typed = "";
  for (const word of TASK.split(/(?= )/)) {
    terminal.type(word);
    await terminal.waitFor((typed += word));
    film.shoot(SECOND / 5);
  }
  await sleep(SECOND);
  terminal.type("\r");

  const moments = new Set([/hit your/, /Handing over/, /Edited cart/]);
  let ticks = 0;
  const shooting = setInterval(() => {
    const moment = [...moments].find((pattern) => pattern.test(terminal.screen()));
    if (moment && moments.delete(moment)) film.shoot(2.5 * SECOND);
    else if (ticks++ % 10 === 0) film.shoot(SECOND / 3, SECOND);
  }, SECOND / 50);
  await terminal
    .waitFor(/Handed this conversation[^]*both\s+tests\s+pass[^]*Ask Codex/, 2 * MINUTE)
    .then(() => sleep(SECOND))
    .finally(() => clearInterval(shooting));
  film.shoot(5 * SECOND);

  const { stdout } = await box.run(["node", "cart.test.js"]);
  if (moments.size > 0 || stdout.match(/^pass/gm)?.length !== 2)
    throw new Error(`The run did not go as the recording says:\n${stdout}${terminal.screen()}`);
  return film;
}

await ensureRealClis();
const box = await createSandbox({ clis: "real" });
try {
  const title =
    "Claude hits its limit in the middle of a task, and Codex finishes it in the same terminal";
  writeFileSync(join(REPO, "docs/images/hand-over.svg"), (await record(box)).toSvg(title));
} finally {
  await box.dispose();
}
