import type { Command } from "commander";
import type { Core } from "#main/app/core.ts";
import { signInCommand } from "#main/quota/accounts/sign-in.ts";
import { runAgent } from "#main/sessions/supervisor.ts";
import { OperationError } from "#shared/operations/errors.ts";
import type { Call } from "#shared/operations/table.ts";
import { examples, type JsonOption, jsonOption } from "../options.ts";
import { columns, print, printText } from "../print.ts";
import { paint } from "../say.ts";
import { tellUses } from "../tell-uses.ts";
import { callOnce, withCore } from "../with-core.ts";

export function addAccounts(program: Command): void {
  const accounts = program
    .command("accounts")
    .description("list, add and remove accounts")
    .addHelpText(
      "after",
      examples(
        "spillway accounts add claude work",
        "spillway accounts add codex team --dir ~/.codex-team",
        "spillway accounts sign-in codex:team -- --device-auth",
        "spillway accounts remove claude:work",
      ),
    );

  accounts
    .command("list", { isDefault: true })
    .description("list the accounts; default ones are found by themselves")
    .addOption(jsonOption())
    .action((options: JsonOption) =>
      withCore(async (call, { store }) => {
        await store.scanner.refreshOld();
        print(options, await call("accounts_list", {}), (listed) => {
          const rows = listed.accounts.map(({ id, label, email, plan, status, directory }) => [
            id,
            label,
            email ?? "",
            plan ?? "",
            status,
            directory,
          ]);
          const header = ["ID", "NAME", "E-MAIL", "PLAN", "STATUS", "DIRECTORY"].map((name) =>
            paint("dim", name),
          );
          return rows.length > 0 ? columns([header, ...rows]) : "No agent CLI was found.";
        });
      }),
    );

  accounts
    .command("add <provider> <name>")
    .description("make a directory for another account and run the CLI's own sign-in")
    .option("--dir <directory>", "watch a directory that is already signed in")
    .addOption(jsonOption())
    .action((provider: string, name: string, options: JsonOption & { dir?: string }) =>
      withCore(async (call, core) => {
        const added = await call("accounts_add", { provider, name, directory: options.dir });
        const { id, directory } = added.account;
        if (options.dir === undefined) await signIn(call, core, id, options);
        print(options, added, () => `Added ${id}, in ${directory}.`);
      }),
    );

  accounts
    .command("sign-in <id> [flags...]")
    .description("run the CLI's own sign-in for an account; flags after -- go to it")
    .action((id: string, flags: string[]) =>
      withCore((call, core) => signIn(call, core, id, { flags })),
    );

  accounts
    .command("rename <id> <name>")
    .description("change an account's name; its id stays")
    .action(async (accountId: string, label: string) => {
      await callOnce("accounts_rename", { accountId, label });
      printText(`Renamed ${accountId}.`);
    });

  accounts
    .command("remove <id>")
    .description("stop watching an account; its directory stays")
    .addOption(jsonOption())
    .action(async (accountId: string, options: JsonOption) => {
      const removed = await withCore(async (call) => {
        await tellUses(call, { kind: "account", id: accountId });
        return call("accounts_remove", { accountId });
      });
      print(
        options,
        removed,
        () => `Removed ${accountId}. Its directory stays: ${removed.directory}`,
      );
    });
}

async function signIn(
  call: Call,
  core: Core,
  accountId: string,
  { json, flags = [] }: JsonOption & { flags?: string[] },
): Promise<void> {
  const command = signInCommand(core.store, accountId);
  const { code } = await runAgent({
    ...command,
    args: [...command.args, ...flags],
    cwd: process.cwd(),
    stdoutToStderr: json,
  });
  if (code !== 0) {
    throw new OperationError(
      "unavailable",
      `The sign-in did not finish. To try again: spillway accounts sign-in ${accountId}`,
    );
  }
  await call("usage_refresh", { accountId });
}
