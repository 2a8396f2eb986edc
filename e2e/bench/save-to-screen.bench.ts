import { median } from "es-toolkit";
import { App } from "#e2e/support/app.ts";
import { connectMcp } from "#e2e/support/mcp-client.ts";
import { freePort, untilServing } from "#e2e/support/phone-server.ts";
import { launchPhone } from "#e2e/support/phone.ts";
import { createSandbox } from "#e2e/support/sandbox.ts";

const RUNS = 15;
const RULE = { condition: { provider: "claude", percent: 90 }, action: { kind: "block-launch" } };

const box = await createSandbox();
const opened: { close(): Promise<void> }[] = [];
try {
  box.signIn("claude");
  await box.json(["phone", "on", "--port", String(await freePort())]);

  const app = await App.launch(box);
  opened.push(app);
  await app.menu("rules");
  await untilServing(box);
  const phone = await launchPhone(box, (await box.json(["phone", "pair"])).url);
  opened.push(phone);
  await phone.press("Pair");
  await phone.press(/^Quota management/);
  const mcp = await connectMcp(box);
  opened.push(mcp);
  const { rule } = await mcp.call("quota_rules_save", RULE);

  const shown = [];
  for (let run = 0; run < RUNS; run++) {
    const name = `Renamed ${run}.`;
    const seen = Promise.all([app, phone].map((screen) => whenShown(screen, name)));
    const calledAt = Date.now();
    await mcp.call("quota_rules_save", { ruleId: rule.id, name });
    shown.push((await seen).map((at) => at - calledAt));
  }

  console.log(`An agent's MCP server, the window and the phone page; ${RUNS} runs, back to back`);
  report(
    "A save, to the window",
    shown.map(([inWindow]) => inWindow!),
  );
  report(
    "A save, to the phone",
    shown.map(([, onPhone]) => onPhone!),
  );
} finally {
  for (const each of opened.toReversed()) await each.close();
  await box.dispose();
}

async function whenShown({ page }: App, text: string): Promise<number> {
  const at = await page.waitForFunction(
    (wanted) => document.body.textContent.includes(wanted) && Date.now(),
    text,
    { polling: 10 },
  );
  return Number(await at.jsonValue());
}

function report(what: string, times: number[]): void {
  console.log(`  ${what.padEnd(30)}median ${median(times)} ms, slowest ${Math.max(...times)} ms`);
}
