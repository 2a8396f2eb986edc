import { Argument, type Command } from "commander";
import { PROVIDERS } from "#main/providers/providers.ts";
import { candidatesFor, type Names, SCRIPTS } from "../completion.ts";
import { examples } from "../options.ts";
import { printText } from "../print.ts";
import { callOnce } from "../with-core.ts";

const NAMES: Names = {
  providers: async () => PROVIDERS.map(({ id, name }) => ({ word: id, description: name })),
  accounts: async () =>
    (await callOnce("usage_overview", {})).accounts.map(({ id, label }) => ({
      word: id,
      description: label,
    })),
  rules: async () =>
    (await callOnce("quota_rules_list", {})).rules.map(({ id, title }) => ({
      word: id,
      description: title,
    })),
};

export function addCompletion(program: Command): void {
  program
    .command("completion")
    .description("print the script that makes a shell complete this command")
    .addArgument(new Argument("<shell>").choices(Object.keys(SCRIPTS)))
    .addHelpText(
      "after",
      examples(
        'eval "$(spillway completion bash)"    # in ~/.bashrc',
        'eval "$(spillway completion zsh)"     # in ~/.zshrc',
        "spillway completion fish > ~/.config/fish/completions/spillway.fish",
      ),
    )
    .action((shell: keyof typeof SCRIPTS) => printText(SCRIPTS[shell]));

  program.command("complete-words [words...]", { hidden: true }).action(async (words: string[]) => {
    for (const { word, description } of await candidatesFor(program, words, NAMES))
      printText(`${word}\t${description.replaceAll(/\p{Cc}/gu, " ")}`);
  });
}
