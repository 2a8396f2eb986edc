import { useShims } from "#e2e/support/rules.ts";
import { describe, expect, test } from "#e2e/support/test.ts";
import { quote } from "#main/system/shell-words.ts";

const WAYS = {
  "a shim": async (box) => [`${await useShims(box)}/claude`],
  run: async (box) => [...box.cli, "run", "--", "claude"],
};

describe.for(Object.keys(WAYS))("through %s, an agent", (way) => {
  const agent = (box, behaviour) => {
    box.signIn("claude");
    box.fake("claude", behaviour);
    return WAYS[way](box);
  };

  test("gets its arguments, stdin and environment, and gives its exit code", async ({ box }) => {
    const args = ["-p", "", "two words", "*", "--", "--help"];
    const env = { NODE_OPTIONS: "--no-warnings", ODD: "a\nb'c" };
    const result = await box.run(
      [...(await agent(box, { exitCode: 3, stderr: "its own" })), ...args],
      { input: "line\n", env },
    );

    expect(result).toEqual({
      code: 3,
      signal: null,
      stdout: "fake claude as default\n",
      stderr: "its own",
    });
    const [launch] = box.launches();
    expect(launch).toMatchObject({ argv: args, stdin: "line\n", env });
    // Any /bin/sh sets the first, and bash the second.
    const known = { ...box.env, ...env, PWD: "", SHLVL: "" };
    expect(Object.keys(launch.env).filter((name) => !(name in known))).toEqual([
      "SPILLWAY_HANDOFF",
    ]);
  });

  test.for(["SIGTERM", "SIGKILL", "SIGINT"])(
    "that dies of %s is seen to",
    async (dieOf, { box }) => {
      expect((await box.run(await agent(box, { dieOf }))).signal).toBe(dieOf);
    },
  );

  test.for(["SIGTERM", "SIGINT", "SIGHUP"])(
    "gets a %s that is sent to us",
    async (signal, { box }) => {
      const running = box.start(await agent(box, { waitFor: [signal], exitCode: 7 }));
      await running.waitFor("waiting");
      running.kill(signal);
      expect(await running.done).toMatchObject({
        code: 7,
        stdout: expect.stringContaining(`got ${signal}`),
      });
    },
  );

  test("has the terminal: a resize, one Ctrl-C, Ctrl-Z and fg", async ({ box }) => {
    const command = await agent(box, { waitFor: ["SIGQUIT"] });
    const terminal = box.terminal(["bash", "--norc", "-i"]);
    terminal.type(`${command.map(quote).join(" ")}\r`);
    await terminal.waitFor("waiting");
    expect(box.launches()[0].tty).toBe(true);

    terminal.resize(100, 30);
    await terminal.waitFor("got SIGWINCH");
    terminal.type("\x03");
    await terminal.waitFor("got SIGINT");
    terminal.type("\x1A");
    await terminal.waitFor("Stopped");
    terminal.type("fg; echo ended with $?\r");
    await terminal.waitFor(/fg; echo[^]*\n.*claude/);
    await expect
      .poll(() => (terminal.resize(90 + (Date.now() % 9), 31), terminal.screen()))
      .toMatch(/Stopped[^]*got SIGWINCH/);
    terminal.type("\x1C");

    await terminal.waitFor("ended with 0");
    expect(terminal.screen().match(/got SIGINT/g)).toHaveLength(1);
  });

  test("that stops only itself gives the shell back", async ({ box }) => {
    const command = await agent(box, { waitFor: ["SIGQUIT"] });
    const terminal = box.terminal(["bash", "--norc", "-i"]);
    terminal.type(`${command.map(quote).join(" ")}\r`);
    await terminal.waitFor("waiting");

    process.kill(box.launches()[0].pid, "SIGSTOP");
    expect(await terminal.waitFor("Stopped")).toContain("Stopped");
    terminal.type("kill -9 %1\r");
    await terminal.waitFor("kill -9 %1");
  });
});
