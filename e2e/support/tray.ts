import { type App, expect } from "./app.ts";

/** Keeps each menu that the tray is given, since a virtual display has no tray to look at. */
export async function watchTray({ electron }: App) {
  const seen = await electron.evaluateHandle(async ({ Tray }) => {
    const latest: { menu?: Electron.Menu | null } = {};
    Tray.prototype.setContextMenu = (menu) => void (latest.menu = menu);
    return latest;
  });
  const labels = () =>
    seen.evaluate(async ({ menu }) => menu?.items.map(({ label }) => label) ?? []);

  async function click(label: string): Promise<void> {
    await expect.poll(labels).toContain(label);
    await seen.evaluate(async ({ menu }, wanted) => {
      menu!.items.find((item) => item.label === wanted)!.click();
    }, label);
  }
  return { labels, click };
}
