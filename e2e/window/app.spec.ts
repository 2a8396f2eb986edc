import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "#e2e/support/app.ts";
import { REPO } from "#e2e/support/paths.ts";

test("the window is locked down, lives on in the tray, and is the only one", async ({
  box,
  launch,
}) => {
  box.signIn("claude");
  const app = await launch();
  await expect(app.badge("Claude")).toContainText("20%");
  const address = app.page.url();

  const reach = await app.page.evaluate(async (standIn) => {
    const { spillway } = window as unknown as Record<string, Record<string, Function>>;
    return {
      node: ["require", "process"].filter((name) => name in window),
      bridge: Object.keys(spillway!),
      fetched: await fetch(`${standIn}/from-the-window`).then(Boolean, () => false),
      opened: window.open(`${standIn}/from-the-window`),
      notOurs: JSON.parse(await spillway!.call!("quota_rules_replace", { rules: [] })),
    };
  }, box.standIn.url);
  expect(reach).toMatchObject({
    node: [],
    bridge: ["call", "subscribe"],
    fetched: false,
    opened: null,
    notOurs: { ok: false, error: { code: "forbidden" } },
  });
  expect(app.errors.splice(0).join()).toContain("Content Security Policy");

  const window_ = await app.nativeWindow();
  const isVisible = () => window_.evaluate(async (it) => it.isVisible());
  await window_.evaluate(async (it) => it.close());
  await expect.poll(isVisible).toBe(false);

  const electron = await app.electron.evaluate(async () => process.execPath);
  expect((await box.run([electron, REPO, "--no-sandbox"])).code).toBe(0);
  await expect.poll(isVisible).toBe(true);

  await app.page.evaluate(
    (url) => void (location.href = url),
    `${box.standIn.url}/from-the-window`,
  );
  expect(await window_.evaluate(async (it) => it.webContents.getURL())).toBe(address);
  expect(box.standIn.requests.map(({ path }) => path)).not.toContain("/from-the-window");
});

test("a damaged store is named, and recovered only when asked", async ({ box, launch }) => {
  box.signIn("claude");
  const store = join(box.spillwayHome, "spillway.db");
  const damage = "not a database ".repeat(500);
  mkdirSync(box.spillwayHome);
  writeFileSync(store, damage);
  const app = await launch();

  await expect(app.page.getByRole("alert")).toContainText(store);
  await app.expectAccessible();
  expect(readFileSync(store, "utf8")).toBe(damage);

  await app.press("Recover");
  await expect(app.badge("Claude")).toContainText("20%");
  const kept = readdirSync(box.spillwayHome).find((name) => /^damaged.*\.db$/.test(name))!;
  expect(readFileSync(join(box.spillwayHome, kept), "utf8")).toBe(damage);
});
