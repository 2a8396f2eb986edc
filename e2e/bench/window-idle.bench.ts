import { setTimeout as sleep } from "node:timers/promises";
import { sumBy } from "es-toolkit";
import { App } from "#e2e/support/app.ts";
import type { Sandbox } from "#e2e/support/sandbox.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import { atBothSizes } from "./used-machine.ts";
import { ELECTRON, EMPTY_WINDOW, ratio, report, skipWelcome, USUAL } from "./window-figures.ts";

/** One whole round of polling, so that the figure holds a scan of every account. */
const IDLE_FOR = 5 * MINUTE;

console.log("The window at rest");
await atBothSizes(measure, { usual: USUAL, sizes: [10] });

async function measure(box: Sandbox): Promise<void> {
  skipWelcome(box);
  const emptyApp = await App.launch(box, { executablePath: ELECTRON, args: [EMPTY_WINDOW] });
  const empty = await atRest(emptyApp, 20 * SECOND);
  const ours = await atRest(await App.launch(box), IDLE_FOR);

  report("Memory, all processes", ratio(ours.megabytes, empty.megabytes, "MB"), "1.3×");
  const figure = `${ours.cpuPercent.toFixed(2)} % (empty ${empty.cpuPercent.toFixed(2)} %)`;
  report("Idle CPU, of one core", figure, "1 %");
}

/** Electron's own processes. The CLIs that a scan starts are not among them. It closes the app. */
async function atRest(running: App, duration: number) {
  const metrics = () => running.electron.evaluate(async ({ app }) => app.getAppMetrics());
  const cpuSeconds = async () => sumBy(await metrics(), ({ cpu }) => cpu.cumulativeCPUUsage ?? 0);
  try {
    await running.page.locator("[elementtiming]").first().waitFor();
    await sleep(20 * SECOND);

    const before = await cpuSeconds();
    await sleep(duration);
    return {
      cpuPercent: (((await cpuSeconds()) - before) / (duration / SECOND)) * 100,
      megabytes: sumBy(await metrics(), ({ memory }) => memory.workingSetSize) / 1024,
    };
  } finally {
    await running.close();
  }
}
