import { sumBy } from "es-toolkit";
import { App, expect } from "#e2e/support/app.ts";
import { createSandbox } from "#e2e/support/sandbox.ts";

const MEGABYTES = 20;
const FLOODS = 4;

const box = await createSandbox();
box.signIn("claude");
box.fake("claude", { run: ["sh"] });
await box.json(["agents", "save", "Shell", "--provider", "claude"]);
const app = await App.launch(box);
const screen = app.page.locator(".xterm-rows");

try {
  await app.goTo("Agents");
  await app.press("Start Shell");
  await expect(screen).toContainText("fake claude", { timeout: 30_000 });
  console.log(`A terminal under floods of ${MEGABYTES} MB, from ${await memory()} MB in all`);
  for (let count = 1; count <= FLOODS; count++) await flood(count);
} finally {
  await app.close();
  await box.dispose();
}

async function memory(): Promise<number> {
  const processes = await app.electron.evaluate(async ({ app: electron }) =>
    electron.getAppMetrics(),
  );
  return Math.round(sumBy(processes, (each) => each.memory.workingSetSize) / 1024);
}

/** A round trip from the page to the core stands for how the window answers meanwhile. */
async function flood(count: number): Promise<void> {
  const line = "a line of a build's log, about as long as such lines tend to be";
  await app.page.keyboard.insertText(
    `yes "${line}" | head -c ${MEGABYTES}000000; echo; echo over $((${count} + 0))`,
  );
  const startedAt = performance.now();
  await app.page.keyboard.press("Enter");

  let slowest = 0;
  while (!(await screen.textContent())?.includes(`over ${count}`)) {
    const askedAt = performance.now();
    await app.page.evaluate('spillway.call("launch_controls", {})');
    slowest = Math.max(slowest, performance.now() - askedAt);
    await app.page.waitForTimeout(50);
  }
  const speed = MEGABYTES / ((performance.now() - startedAt) / 1000);
  console.log(
    `  ${speed.toFixed(1)} MB/s, slowest answer ${Math.round(slowest)} ms, then ${await memory()} MB`,
  );
}
