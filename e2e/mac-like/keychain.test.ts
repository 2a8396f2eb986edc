import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LOGIN_KEYCHAIN } from "#e2e/support/mac-like.ts";
import { addAccount, REDIRECT, rule, useRules, useShims } from "#e2e/support/rules.ts";
import { keepTokenInKeyring } from "#e2e/support/sign-ins/copilot.ts";
import { keychainOf, OVER_SSH } from "#e2e/support/sign-ins/keychain.ts";
import { withStore } from "#e2e/support/store.ts";
import { expect, realTest, test } from "#e2e/support/test.ts";

async function usageOf(box, { id }, env = {}, flags = ["--refresh"]) {
  const { accounts } = await box.json(["usage", ...flags], { env });
  return accounts.find((account) => account.id === id);
}

function useKeyring({ dir }) {
  const file = join(dir, "config.toml");
  writeFileSync(file, `cli_auth_credentials_store = "keyring"\n${readFileSync(file, "utf8")}`);
}

const LOCKED = { failure: { kind: "unreachable", message: expect.stringContaining("is locked") } };

test.for(["claude", "codex"])(
  "an unread %s account with no sign-in file is not presumed signed out",
  async (provider, { box }) => {
    mkdirSync(keychainOf(box.stateDir, provider), { recursive: true });
    box.signIn(provider, { session: 99 });
    const spare = await addAccount(box, provider, { name: "spare" });
    if (provider === "codex") useKeyring(spare);
    await useRules(box, rule("spare", REDIRECT, { provider }));
    await withStore(box, (db) =>
      db.prepare("DELETE FROM scans WHERE account_id = ?").run(spare.id),
    );

    // Its scan cannot end in time, so the launch has only the presumption.
    box.fake(spare, { usage: "hang" });
    await box.spillway(["run", "--", provider]);
    expect(box.launches()).toMatchObject([{ account: "spare" }]);
  },
);

for (const [kind, testWith] of Object.entries({ fake: test, real: realTest })) {
  testWith(`with the ${kind} Claude, a locked Keychain signs nobody out`, async ({ box }) => {
    const own = box.signIn("claude", { session: 99 });
    const spare = await addAccount(box, "claude", { name: "spare" });
    await useRules(box, rule("spare", REDIRECT));
    await useShims(box);

    for (const account of [own, spare])
      expect(await usageOf(box, account, OVER_SSH)).toMatchObject(LOCKED);
    await box.run(["claude", "-p", "hi"]);
    expect(await box.json(["activity"])).toMatchObject({
      entries: expect.arrayContaining([expect.objectContaining({ accountId: spare.id })]),
    });
    expect(await usageOf(box, spare)).toMatchObject({ status: "ok", failure: null });
  });
}

test("a true sign-out is told, outlasts a locked Keychain, and ends at a sign-in", async ({
  box,
}) => {
  const claude = box.signIn("claude");
  claude.signOut();
  expect(await usageOf(box, claude)).toMatchObject({ status: "signed-out" });
  expect(await usageOf(box, claude, OVER_SSH)).toMatchObject({ status: "signed-out" });

  await box.run(["claude", "auth", "login"]);
  writeFileSync(join(box.home, LOGIN_KEYCHAIN), "changed");
  expect(await usageOf(box, claude, {}, [])).toMatchObject({ status: "ok" });
});

test("a Codex that signs in by file is signed out, whatever the Keychain", async ({ box }) => {
  const codex = box.signIn("codex");
  codex.signOut();
  expect(await usageOf(box, codex, OVER_SSH)).toMatchObject({ status: "signed-out" });
});

test("Cursor tells a locked Keychain from a refusal", async ({ box }) => {
  const cursor = box.signIn("cursor");
  delete box.env.AGENT_CLI_CREDENTIAL_STORE;
  expect(await usageOf(box, cursor, OVER_SSH)).toMatchObject(LOCKED);
});

realTest(
  "the real Codex with no keyring in reach, as in cron, is not signed out",
  async ({ box }) => {
    const codex = box.signIn("codex");
    codex.signOut();
    useKeyring(codex);
    expect(await usageOf(box, codex)).toMatchObject({
      failure: { kind: "unreachable", message: expect.stringContaining("cannot be opened") },
    });
  },
);

realTest("the real Copilot with no keyring in reach is not signed out", async ({ box }) => {
  const copilot = box.signIn("copilot");
  keepTokenInKeyring(copilot);
  expect(await usageOf(box, copilot, OVER_SSH)).toMatchObject({
    failure: { kind: "unreachable", message: expect.stringContaining("cannot be opened") },
  });

  copilot.signOut();
  expect(await usageOf(box, copilot, OVER_SSH)).toMatchObject({ status: "signed-out" });
});
