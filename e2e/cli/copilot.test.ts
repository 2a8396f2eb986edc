import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { addAccount, BLOCK, REDIRECT, rule, useRules, useShims } from "#e2e/support/rules.ts";
import { expect, test } from "#e2e/support/test.ts";
import { addTrigger } from "#e2e/support/triggers.ts";

const ON_COPILOT = { provider: "copilot" };

/** A `copilot` ahead on PATH, which bears the mark of a Go program as AWS's does. */
function installAws(box) {
  const folder = join(box.home, "aws");
  const script = `#!/bin/sh\necho "aws $*" | tee -a ${folder}/calls\nexit 3\n\xFF Go build ID: "x"\n`;
  mkdirSync(folder);
  writeFileSync(join(folder, "copilot"), script, { encoding: "latin1", mode: 0o755 });
  const [first, ...rest] = box.env.PATH.split(delimiter);
  const hasShims = first.endsWith("shims");
  box.env.PATH = (hasShims ? [first, folder, ...rest] : [folder, first, ...rest]).join(delimiter);
  return () => existsSync(join(folder, "calls"));
}

test("AWS's `copilot` is no account, gets no shim, and is never run", async ({ box }) => {
  box.signIn("claude");
  const wasRun = installAws(box);

  const { accounts } = await box.json(["usage"]);
  expect(accounts.map(({ provider }) => provider)).not.toContain("copilot");
  expect(existsSync(join(await useShims(box), "copilot"))).toBe(false);
  expect((await box.spillway(["accounts", "add", "copilot", "work"])).stderr).toContain(
    "not found",
  );
  await box.spillway(["doctor"]);
  expect(wasRun()).toBe(false);
});

test("with both, a shim gives what the user typed to the first on PATH, past every rule", async ({
  box,
}) => {
  box.signIn("copilot", { monthly: 100 });
  await useShims(box);
  const wasRun = installAws(box);
  await useRules(box, rule("stop", BLOCK, ON_COPILOT));
  expect((await box.spillway(["run", "--", "copilot", "-p", "hi"])).code).toBe(75);
  expect(wasRun()).toBe(false);

  for (const args of ["", "init", "svc deploy -n api"])
    expect(await box.shell(`copilot ${args}`)).toMatchObject({
      code: 3,
      stdout: `aws ${args}\n`,
      stderr: "",
    });
});

test("a token that Copilot passes over stays for other programs, and one that it would use is obeyed", async ({
  box,
}) => {
  box.signIn("claude");
  box.signIn("copilot", { monthly: 95 });
  await addAccount(box, "copilot", { name: "spare" });
  await useRules(box, rule("spare", REDIRECT, ON_COPILOT));
  await addTrigger(box);

  for (const GITHUB_TOKEN of ["ghp_classic", "github_pat_fine"]) {
    await box.spillway(["run", "--", "copilot", "-p", "hi"], { env: { GITHUB_TOKEN } });
    await box.spillway(["triggers", "run", "Nightly"], { env: { GITHUB_TOKEN } });
  }
  expect(
    box
      .launches()
      .map(({ provider, account, env }) => `${provider}:${account} ${env.GITHUB_TOKEN}`),
  ).toEqual([
    "copilot:spare ghp_classic",
    "claude:default ghp_classic",
    "copilot:default github_pat_fine",
    "claude:default github_pat_fine",
  ]);
});

test.for([
  ["is past its limit", { monthly: 104 }],
  ["shows no gauge", { monthly: null }],
])("no work goes to an account that %s and would be billed", async ([, state], { box }) => {
  box.signIn("claude", { session: 99 });
  const copilot = box.signIn("copilot", { ...state, overage: true });
  await useRules(box, rule("over", { kind: "adjust-launch", provider: "copilot" }));
  await box.spillway(["run", "--", "claude", "-p", "hi"]);

  copilot.set({ monthly: 50 });
  await box.json(["usage", "--refresh"]);
  await box.spillway(["run", "--", "claude", "-p", "hi"]);
  expect(box.launches().map(({ provider }) => provider)).toEqual(["claude", "copilot"]);
});

test.for(["garbage", "crash"])(
  "a CLI that answers with %s gives no figure",
  async (usage, { box }) => {
    box.signIn("copilot");
    box.fake("copilot", { usage });
    const { accounts } = await box.json(["usage"]);
    expect(accounts.at(-1)).toMatchObject({ gauges: [], failure: { kind: "unreadable" } });
  },
);
