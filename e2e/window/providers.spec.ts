import { existsSync } from "node:fs";
import { join } from "node:path";
import { type App, expect, test } from "#e2e/support/app.ts";
import { PROVIDERS } from "#main/providers/providers.ts";

/** The options of a select that cannot be chosen, as "label: why not". */
async function refusedIn(app: App, label: string): Promise<string[]> {
  await app.select(label).click();
  await app.page.getByRole("option").first().waitFor();
  const refused = await app.page.getByRole("option", { disabled: true }).allInnerTexts();
  await app.page.keyboard.press("Escape");
  await expect(app.page.getByRole("listbox")).toBeHidden();
  await expect(app.select(label)).toBeFocused();
  return refused.map((text) => text.replace(/\n+/, ": "));
}

async function closePart(app: App, title: string): Promise<void> {
  await app.page.keyboard.press("Escape");
  await expect(app.dialog(title)).toBeHidden();
}

test("the editor offers what each provider can do, and says why not the rest", async ({
  box,
  launch,
}) => {
  for (const provider of ["grok", "kimi", "cursor", "opencode"] as const) box.signIn(provider);
  await box.json(["usage"]);
  const app = await launch();
  await app.menu("new-rule");

  for (const [provider, ...reasons] of [
    ["Grok"],
    ["Kimi", /^Move running agents: Kimi cannot take a conversation/],
    ["OpenCode", /^Redirect a launch: OpenCode/, /^Move running agents: OpenCode/],
    ["Cursor", /^Redirect a launch: .*one sign-in/, /^Move running agents: .*one sign-in/],
  ] as const) {
    await app.press(/^Quota to watch/);
    await app.choose("Provider", provider);
    await closePart(app, "Quota to watch");
    await app.press(/^Then/);
    expect(await refusedIn(app, "Action")).toEqual(
      [...reasons, /^Hand running agents to another CLI: .*cannot go/].map((reason) =>
        expect.stringMatching(reason),
      ),
    );
    await closePart(app, "Then");
  }

  await app.press(/^Any gauge/);
  expect(await refusedIn(app, "Window")).toEqual(
    ["Session", "Day", "Week"].map((window) => `${window}: Cursor has none`),
  );
  await closePart(app, "Threshold");

  await app.press(/^Then/);
  await app.choose("Action", "Change provider, model or effort");
  const absent = PROVIDERS.filter(({ command }) => !existsSync(join(box.clisDir, command)));
  expect(await refusedIn(app, "Launch on")).toEqual(
    absent.map(({ name }) => `${name}: Not installed`),
  );
  await expect(app.select("Effort")).toBeDisabled();
});
