import { inNewTerminal } from "#e2e/support/new-terminal.ts";
import { addAccount, BLOCK, REDIRECT, rule, TO_CODEX, useRules } from "#e2e/support/rules.ts";
import { expect, installInHome, test, NAME_FOR_CMD, turnShimsOn, UNDER_WINE } from "./test.ts";

test.use({ userName: NAME_FOR_CMD });

for (const userName of ["José", "李", "Ann Lee", "R&D", "100%OS%", "Lee (work)", "O’Brien's"]) {
  test.describe(() => {
    test.use({ userName });
    test.skip(UNDER_WINE && userName.includes("%"), "Wine's cmd cannot hold a % in a variable.");

    test(`the shim starts claude for the user ${userName}`, async ({ box }) => {
      await installInHome(box);
      box.signIn("claude");
      await turnShimsOn(box);
      // The shim alone knows of the moved data folder.
      const env = { SPILLWAY_HOME: undefined };

      expect(await inNewTerminal(box, 'claude -p "two words"', { env })).toMatchObject({
        code: 0,
        stdout: "fake claude as default\n",
        stderr: "",
      });
      expect(box.launches()).toMatchObject([
        { argv: ["-p", "two words"], env: { SPILLWAY_HOME: box.spillwayHome } },
      ]);
    });
  });
}

test("through the shim, rules block, redirect and change the provider", async ({ box }) => {
  box.signIn("claude", { session: 99 });
  box.signIn("codex");
  await addAccount(box, "claude", { name: "spare" });
  await turnShimsOn(box);
  const prompt = "a^b & echo c | d < e > f !PATH! (g) José 李";
  const typeUnder = async (action) => {
    await useRules(box, rule("only", action));
    return inNewTerminal(box, `claude -p "${prompt}"`);
  };

  expect(await typeUnder(BLOCK)).toMatchObject({ code: 75, stdout: "" });
  expect(await typeUnder(REDIRECT)).toMatchObject({ code: 0, stdout: "fake claude as spare\n" });
  expect(await typeUnder(TO_CODEX)).toMatchObject({ code: 0, stdout: "fake codex as default\n" });
  expect(box.launches().map(({ argv }) => argv)).toEqual([
    expect.arrayContaining(["-p", prompt]),
    expect.arrayContaining(["exec", prompt]),
  ]);
});

test("the shim passes on piped input and the agent's exit code", async ({ box }) => {
  box.signIn("claude");
  box.fake("claude", { exitCode: 3 });
  await turnShimsOn(box);

  expect((await inNewTerminal(box, "claude -p", { input: "piped é\n" })).code).toBe(3);
  expect(box.launches()).toMatchObject([{ stdin: "piped é\n" }]);
});

test("a headless run that hits a limit goes on under the spare", async ({ box }) => {
  const own = box.signIn("claude", { session: 40, turn: "limit" });
  await addAccount(box, "claude", { name: "spare" });
  box.fake("claude", { chats: true });
  await useRules(box, rule("on", { kind: "switch-running" }, { percent: 99 }));
  await turnShimsOn(box);

  expect(await inNewTerminal(box, 'claude -p "Mend the gutter"')).toMatchObject({
    code: 0,
    stdout: "Reply from claude:spare\n",
    stderr: expect.stringContaining("goes on with its conversation"),
  });
  expect(own.turns()).toHaveLength(1);
  expect((await box.spillway(["rules", "list"])).stdout).toContain("only headless runs");
});
