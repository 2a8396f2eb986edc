/** Draws the PNG icons from the SVGs in assets/. Run with `electron scripts/render-icons.ts`. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { app, BrowserWindow } from "electron";

const ASSETS = join(import.meta.dirname, "../assets");

const ICONS = [
  ["icon.svg", "icon.png", 1024],
  ["icon.svg", "icon-256.png", 256],
  ["icon.svg", "tray.png", 32],
  ["icon.svg", "tray@2x.png", 64],
  ["tray.svg", "trayTemplate.png", 18],
  ["tray.svg", "trayTemplate@2x.png", 36],
] as const;

async function draw(svg: string, size: number): Promise<string> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  canvas.getContext("2d")?.drawImage(image, 0, 0, size, size);
  return canvas.toDataURL().replace(/^.*,/, "");
}

void app.whenReady().then(async () => {
  const page = new BrowserWindow({ show: false, webPreferences: { spellcheck: false } })
    .webContents;
  await page.loadURL("about:blank");
  for (const [source, target, size] of ICONS) {
    const svg = JSON.stringify(readFileSync(join(ASSETS, source), "utf8"));
    const png: string = await page.executeJavaScript(`(${draw.toString()})(${svg}, ${size})`);
    writeFileSync(join(ASSETS, target), png, "base64");
  }
  app.quit();
});
