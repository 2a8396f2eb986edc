/** Takes the pictures for docs/phone.md, with made-up accounts: `node scripts/phone-screenshots.ts`. */
import { join } from "node:path";
import { REPO } from "#e2e/support/paths.ts";
import { freePort, untilServing } from "#e2e/support/phone-server.ts";
import { launchPhone, type Phone } from "#e2e/support/phone.ts";
import { createSandbox } from "#e2e/support/sandbox.ts";
import { build } from "./lib/build.ts";
import { withTestDisplay } from "./lib/display.ts";
import { ensureElectron } from "./lib/electron.ts";

async function tour(phone: Phone): Promise<void> {
  const { page } = phone;
  async function shoot(name: string, theme: "light" | "dark"): Promise<void> {
    await page.mouse.move(0, 0);
    await phone.setTheme(theme);
    // A phone draws no scroll bar at rest.
    const style = "* { scrollbar-width: none }";
    await page.screenshot({ path: join(REPO, `docs/images/phone-${name}.png`), style });
  }

  await phone.press("Pair");
  await page.getByText("99% used").waitFor();
  await page.getByText("20% used").waitFor();
  await shoot("usage", "light");

  await phone.press(/^Quota management/);
  await shoot("rules", "dark");

  await phone.press("Edit", page.getByRole("listitem").first());
  await phone.choose("Target model", "By source model");
  await page.getByRole("heading", { name: "Then" }).evaluate((it) => it.scrollIntoView());
  await shoot("editor", "light");
}

await ensureElectron();
await build();
await withTestDisplay(async (display) => {
  const box = await createSandbox();
  Object.assign(box.env, display);
  try {
    box.signIn("claude", { session: 99, weekly: 38, models: { Fable: 31 } });
    box.signIn("codex");
    await box.json(["usage"]);
    for (const template of ["another-provider", "lighter-model"])
      await box.json(["rules", "save", "--template", template]);
    await box.json(["phone", "on", "--port", String(await freePort())]);
    box.start([...box.cli, "serve"]);
    await untilServing(box);

    const phone = await launchPhone(box, (await box.json(["phone", "pair"])).url);
    await tour(phone).finally(() => phone.close());
  } finally {
    await box.dispose();
  }
});
