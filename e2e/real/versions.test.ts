import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REAL_CLIS } from "#e2e/support/paths.ts";
import { expect, realTest as test } from "#e2e/support/test.ts";
import { PROVIDERS } from "#main/providers/providers.ts";
import pinned from "../real-clis/package.json" with { type: "json" };

const TESTED = PROVIDERS.filter(({ testedVersions }) => testedVersions.length > 0);

test("the last tested version of each provider is the one that is pinned", () => {
  const pins = Object.entries(pinned.dependencies).flatMap(([name, version]) => {
    const { bin } = JSON.parse(readFileSync(join(REAL_CLIS, "..", name, "package.json"), "utf8"));
    return PROVIDERS.filter(({ command }) => command in bin).map(({ id }) => [id, version]);
  });

  expect(
    Object.fromEntries(TESTED.map(({ id, testedVersions }) => [id, testedVersions.at(-1)])),
  ).toEqual(Object.fromEntries(pins));
});

test.for(TESTED.map(({ id }) => id))(
  "the real %s tells that version, and its reply is saved",
  async (id, { box }) => {
    const { name, testedVersions } = TESTED.find((provider) => provider.id === id);
    const account = box.signIn(id, { session: 37, weekly: 37, monthly: 37 });

    // On a busy machine a CLI can miss its few seconds.
    await expect
      .poll(async () => (await box.json(["doctor"])).checks, { timeout: 60_000 })
      .toContainEqual({
        level: "ok",
        subject: name,
        message: expect.stringContaining(`, version ${testedVersions.at(-1)}`),
      });

    const { file } = await box.json(["bug-report", account.id]);
    const report = readFileSync(file, "utf8");
    // As a percent or a ratio, of what is used or of what is left.
    expect(JSON.stringify(JSON.parse(report).accounts[0].scans[0].replies)).toMatch(
      /":"?(0\.)?(37|63)\b/,
    );
    expect(report).not.toMatch(/made-up|eyJ|@|example|\/home|127\.0/);
    expect(account.turns()).toEqual([]);
  },
);
