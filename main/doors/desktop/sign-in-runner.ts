import type { IPty } from "@lydell/node-pty";
import type { Core } from "#main/app/core.ts";
import { signInCommand } from "#main/quota/accounts/sign-in.ts";
import { pastLauncher } from "#main/system/cmd-launcher.ts";
import type { WindowEvents } from "#shared/operations/desktop.ts";
import { signInLink } from "./sign-in-link.ts";

type Report = (progress: WindowEvents["sign-in"]) => void;

/** A link is printed in the first lines; a menu that redraws itself goes on for ever. */
const SEARCHED_FOR_LINK = 64 * 1024;

/** Runs one CLI's own sign-in at a time, in a terminal. What it prints is shown, never stored. */
export class SignInRunner {
  link: string | null = null;
  #terminal: IPty | undefined;
  readonly #report: Report;

  constructor(report: Report) {
    this.#report = report;
  }

  async start(
    core: Core,
    accountId: string,
    size: { columns: number; rows: number },
  ): Promise<void> {
    const { spawn } = await import("@lydell/node-pty");
    const { program, args, env } = pastLauncher(signInCommand(core.store, accountId));
    this.cancel();

    const terminal = spawn(program, [...args], { env, cols: size.columns, rows: size.rows });
    this.#terminal = terminal;
    let printed = "";
    terminal.onData((output) => {
      if (terminal !== this.#terminal) return;
      if (printed.length < SEARCHED_FOR_LINK) this.link = signInLink((printed += output));
      this.#report({ state: "running", link: this.link, output });
    });
    terminal.onExit(({ exitCode, signal }) => {
      if (terminal !== this.#terminal) return;
      this.#terminal = undefined;
      this.#report({
        state: exitCode === 0 && !signal ? "done" : "failed",
        link: null,
        output: "",
      });
      void core.dispatch("window", "usage_refresh", { accountId });
    });
  }

  type(text: string): void {
    this.#terminal?.write(text);
  }

  cancel(): void {
    this.#terminal?.kill();
    this.#terminal = undefined;
    this.link = null;
  }
}
