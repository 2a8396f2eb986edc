import { type App, expect, test } from "#e2e/support/app.ts";

/** Collects the titles of desktop notifications, which a virtual display has nobody to show. */
async function recordNotifications(app: App): Promise<() => Promise<string[]>> {
  const titles = await app.electron.evaluateHandle(async ({ Notification }) => {
    const shown: string[] = [];
    Notification.prototype.show = function () {
      shown.push(this.title);
    };
    return shown;
  });
  return () => titles.evaluate(async (shown) => shown);
}

test("one alert over jittering readings and a restart", async ({ box, launch }) => {
  const codex = box.signIn("codex", { session: 50 });
  let app = await launch();
  let notifications = await recordNotifications(app);
  const cards = () => app.page.getByRole("log", { name: "Alerts" }).getByRole("article");

  async function read(session: number, driftMs: number): Promise<void> {
    codex.set({ session, sessionResetsAt: codex.state.sessionResetsAt + driftMs });
    await box.json(["usage", "--refresh"]);
    await expect(app.badge("Codex")).toContainText(`${session}%`);
  }

  await read(51, 0);
  await expect(cards()).toHaveCount(0);
  await read(81, 2000);
  await expect(cards()).toContainText("81%");
  await read(79, -3000);
  await read(82, 2000);
  await expect(cards()).toHaveCount(1);
  expect(await notifications()).toHaveLength(1);
  await app.close();

  app = await launch();
  notifications = await recordNotifications(app);
  await read(83, -1000);
  await expect(cards()).toHaveCount(1);
  await app.press("Dismiss", cards());
  await expect(cards()).toHaveCount(0);

  // The next threshold shows that alerts were being judged all along.
  await read(96, 1000);
  await expect(cards()).toContainText("96%");
  expect(await notifications()).toHaveLength(1);
});
