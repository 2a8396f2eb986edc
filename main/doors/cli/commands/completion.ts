import { Argument, type Command } from "commander";
import { loadFacts } from "#main/policy/facts.ts";
import { PROVIDERS } from "#main/providers/providers.ts";
import { survey, worthShowing } from "#main/quota/accounts/survey.ts";
import { ruleTitle } from "#shared/rules/sentence.ts";
import { candidatesFor, type Names, SCRIPTS } from "../completion.ts";
import { examples } from "../options.ts";
import { printText } from "../print.ts";
import { withStore } from "../with-store.ts";

const NAMES: Names = {
  providers: async () => PROVIDERS.map(({ id, name }) => ({ word: id, description: name })),
  accounts: () =>
    withStore((store) =>
      worthShowing(survey(store).accounts).map(({ id, label }) => ({
        word: id,
        description: label,
      })),
    ),
  async rules() {
    const { rules, providers } = await withStore(loadFacts);
    return rules.map((rule) => ({ word: rule.id, description: ruleTitle(rule, providers) }));
  },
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
