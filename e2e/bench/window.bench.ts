import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "@playwright/test";
import { median } from "es-toolkit";
import { App } from "#e2e/support/app.ts";
import { REPO } from "#e2e/support/paths.ts";
import { freePort, untilServing } from "#e2e/support/phone-server.ts";
import { launchPhone } from "#e2e/support/phone.ts";
import type { Sandbox } from "#e2e/support/sandbox.ts";
import { serve } from "#e2e/support/triggers.ts";
import {
  type Opening,
  OVERVIEW,
  PHONE_OPENINGS,
  timeOpening,
  WINDOW_OPENINGS,
} from "./openings.ts";
import { atBothSizes } from "./used-machine.ts";
import { ELECTRON, EMPTY_WINDOW, ratio, report, skipWelcome, USUAL } from "./window-figures.ts";

const STARTS = 9;
/** Each in a new app, so that every opening is a first one. */
const WALKS = 3;

console.log(`The window and the phone page; medians of ${STARTS} starts and ${WALKS} walks`);
await atBothSizes(measure, { usual: USUAL });

async function measure(box: Sandbox): Promise<void> {
  skipWelcome(box);
  // The walks come first, and so leave the compiled code that a user's second start finds.
  await timeWalks(box);
  await timeStart(box);
  await timePhone(box);
}

async function timeStart(box: Sandbox): Promise<void> {
  const ours = [];
  const empty = [];
  for (let run = 0; run < STARTS; run++) {
    empty.push(await timeToGauge(box, EMPTY_WINDOW));
    ours.push(await timeToGauge(box, REPO));
  }
  report("Spawn to stored gauges", ratio(median(ours), median(empty), "ms"), "1.4×");
}

/** From the spawn to the paint. Playwright's launcher would add its own time to both sides. */
async function timeToGauge(box: Sandbox, folder: string): Promise<number> {
  const spawnedAt = Date.now();
  const electron = box.start([ELECTRON, folder, "--no-sandbox", "--remote-debugging-port=0"]);
  const [endpoint] = /ws:\S+/.exec(await electron.waitFor(/ws:\S+\s/))!;
  // Connecting takes the processor, so it waits until the paint is surely over.
  await sleep(700);

  const browser = await chromium.connectOverCDP(endpoint);
  const [context] = browser.contexts();
  const page = context!.pages()[0] ?? (await context!.waitForEvent("page"));
  await page.locator("[elementtiming]").first().waitFor();
  const paintedAt = await page.evaluate(
    () =>
      new Promise<number>((resolve) => {
        new PerformanceObserver((list) =>
          resolve(performance.timeOrigin + list.getEntries()[0]!.startTime),
        ).observe({ type: "element", buffered: true });
      }),
  );
  await browser.close();
  await electron.dispose();
  return paintedAt - spawnedAt;
}

async function timeWalks(box: Sandbox): Promise<void> {
  const walks = [];
  for (let run = 0; run < WALKS; run++) {
    const app = await App.launch(box);
    try {
      for (const part of OVERVIEW) await app.page.locator(part).first().waitFor();
      // A person needs longer than this to reach for anything.
      await sleep(1000);
      walks.push(await walk(app.page, WINDOW_OPENINGS));
    } finally {
      await app.close();
    }
  }
  reportWalks(WINDOW_OPENINGS, walks);
}

async function timePhone(box: Sandbox): Promise<void> {
  await box.json(["phone", "on", "--port", String(await freePort())]);
  const server = await serve(box);
  await untilServing(box);
  const phone = await launchPhone(box, (await box.json(["phone", "pair"])).url);
  try {
    await phone.press("Pair");
    await phone.page.locator(".account").first().waitFor();
    const devTools = await phone.page.context().newCDPSession(phone.page);
    const { origin } = new URL(phone.page.url());
    const loads = [];
    const walks = [];
    for (let run = 0; run < WALKS; run++) {
      await devTools.send("Network.clearBrowserCache");
      // Or it would be a reload, which opens on the last screen.
      await phone.page.goto("about:blank");
      await phone.page.goto(origin, { waitUntil: "commit" });
      const shown = await phone.page.waitForFunction(
        () => document.querySelector(".account") && performance.now(),
      );
      loads.push(Number(await shown.jsonValue()));
      walks.push(await walk(phone.page, PHONE_OPENINGS));
    }
    report("The phone page's first load", `${Math.round(median(loads))} ms, over loopback`);
    reportWalks(PHONE_OPENINGS, walks);
  } finally {
    await phone.close();
    await server.dispose();
  }
}

async function walk(page: Page, openings: Opening[]): Promise<number[]> {
  const times = [];
  for (const opening of openings) times.push(await timeOpening(page, opening));
  return times;
}

function reportWalks(openings: Opening[], walks: number[][]): void {
  for (const [step, { name }] of openings.entries()) {
    const time = Math.round(median(walks.map((times) => times[step]!)));
    report(name, `${time} ms${time > 100 ? ", a miss" : ""}`, "100 ms");
  }
}
