import type { Command } from "commander";
import { findProvider } from "#main/providers/providers.ts";
import type { Registration } from "#shared/operations/agent-tools.ts";
import { REGISTRATION_WORDS } from "#shared/registration-words.ts";
import { examples, type JsonOption, jsonOption } from "../options.ts";
import { columns, print } from "../print.ts";
import { callOnce, withCore } from "../with-core.ts";

export function addMcp(program: Command): void {
  const mcp = program
    .command("mcp")
    .description("give an agent the gauges and the rules, as MCP tools")
    .addHelpText("after", examples("spillway mcp add claude", "spillway mcp add codex:work"));

  mcp
    .command("serve", { isDefault: true })
    .description("be the MCP server, on stdio; an agent's CLI runs this")
    .action(async () => {
      const { serveMcp } = await import("#main/doors/mcp/server.ts");
      if (process.stdin.isTTY)
        console.error("Waiting for an MCP client. To set one up, see `spillway mcp --help`.");
      await withCore((_, { dispatch, loadAll }) => loadAll().then(() => serveMcp(dispatch)));
    });

  mcp
    .command("status")
    .description("show which CLIs have the server, and the settings for any other client")
    .addOption(jsonOption())
    .action(async (options: JsonOption) =>
      print(options, await callOnce("agent_tools_status", {}), ({ accounts, config }) => [
        ...columns(accounts.map(({ accountId, state }) => [accountId, REGISTRATION_WORDS[state]])),
        "\nFor a client that is set up by hand:",
        config,
      ]),
    );

  for (const verb of ["add", "remove"] as const) {
    mcp
      .command(`${verb} <account>`)
      .description(`${verb} the server, through that CLI's own \`mcp ${verb}\``)
      .addOption(jsonOption())
      .action(async (account: string, options: JsonOption) => {
        const builtIn = findProvider(account)?.layout.builtIn[0];
        const accountId = builtIn ? `${account}:${builtIn.id}` : account;
        print(options, await callOnce(`agent_tools_${verb}`, { accountId }), describe);
      });
  }
}

function describe({ name, state }: Registration): string {
  return `${name}: ${REGISTRATION_WORDS[state]}`;
}
