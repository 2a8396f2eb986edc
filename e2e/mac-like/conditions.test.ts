// Shows that each condition of this run really holds. `dock.spec.ts` does so for the app's.
import { globSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { livedIn } from "#e2e/support/lived-in/lived-in.ts";
import { HAS_OWN_MOUNTS } from "#e2e/support/mac-like.ts";
import { open, send, twoAccounts } from "#e2e/support/moves.ts";
import { expect, realTest, test } from "#e2e/support/test.ts";

test.runIf(HAS_OWN_MOUNTS)("/bin/sh is bash, and a login zsh sorts PATH", async ({ box }) => {
  const sh = await box.run(["/bin/sh", "-c", 'echo "$BASH_VERSION $SHELLOPTS"']);
  expect(sh.stdout).toMatch(/^\d.*posix/);
  const zsh = await box.run(["zsh", "-lc", "echo $PATH"]);
  expect(zsh.stdout).toContain(`/usr/bin:/bin:/usr/sbin:/sbin:${box.clisDir}`);
});

test("the user has zsh, a data folder with a space, and a link for TMPDIR", async ({ box }) => {
  await livedIn(box, { user: "one-claude" });
  expect(await box.json(["shims", "install", "--edit-shell"])).toMatchObject({
    directory: join(box.home, "Library/Application Support/Spillway/shims"),
    shellFiles: [join(box.home, ".zshrc"), join(box.home, ".zlogin")],
    obstacles: [],
  });
  expect(realpathSync(box.env.TMPDIR)).not.toContain(join(box.root, "var"));
});

for (const [kind, testWith] of Object.entries({ fake: test, real: realTest })) {
  testWith(
    `the ${kind} Claude has two sign-ins, and no file at home holds one`,
    async ({ box }) => {
      await livedIn(box, { user: "two-claudes" });
      const { accounts } = await box.json(["usage", "--refresh"]);
      expect(accounts.filter(({ provider }) => provider === "claude")).toMatchObject([
        { status: "ok" },
        { status: "ok" },
      ]);
      const holding = async (folder) =>
        (await box.run(["grep", "-rl", "made-up-access", folder])).stdout;
      expect(await holding(box.home)).toBe("");
      expect(await holding(box.stateDir)).toContain("keychain");
    },
  );
}

/** Moves an agent, with every call that names a file on record. */
async function traceMove(box, whileIdle = async (_trace) => {}) {
  const { own, spare } = await twoAccounts(box, "claude");
  box.fake("claude", { chats: true });
  const log = join(box.root, "trace");
  const strace = ["strace", "--seccomp-bpf", "-ff", "-e", "trace=%file", "-o", log];
  const traces = () => globSync(`${log}.*`).map((file) => readFileSync(file, "utf8"));

  const terminal = await open(box, "claude", [...strace, "claude"]);
  await send(terminal, "first-task");
  await terminal.waitFor(`Reply from ${own.id}`);
  await whileIdle(traces);
  own.set({ turn: "limit" });
  await send(terminal, "second-task");
  await terminal.waitFor(`Reply from ${spare.id}`);
  return traces();
}

const TOOL = /^execve\("[/\w]*\/(ps|lsof)".*= 0$/m;

/** Node itself reads /proc/self, and facts about the machine. */
function looksAtProc(traces) {
  const ours = traces.filter((trace) => !TOOL.test(trace)).join("");
  return ours.match(/"\/proc\/(\d+|sys\/kernel\/random)\/.*?"/g) ?? [];
}

test("a move looks at no /proc, and an idle agent starts no stream of tools", async ({ box }) => {
  const traces = await traceMove(box, async (tracesNow) => {
    const tools = () => tracesNow().filter((trace) => TOOL.test(trace)).length;
    const startedInThreeSeconds = async () => -tools() + (await sleep(3000), tools());
    await expect.poll(startedInThreeSeconds).toBe(0);
    expect(tools()).toBeGreaterThan(0);
  });
  expect(looksAtProc(traces)).toEqual([]);
});

test("the same move as on Linux is seen to look at /proc", async ({ box }) => {
  delete box.env.SPILLWAY_TEST_SYSTEM;
  expect(looksAtProc(await traceMove(box))).not.toEqual([]);
});
