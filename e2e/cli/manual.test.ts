import { existsSync, globSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { REPO } from "#e2e/support/paths.ts";
import { BLOCK, rule, useRules } from "#e2e/support/rules.ts";
import { expect, test } from "#e2e/support/test.ts";
import { createProgram } from "#main/doors/cli/program.ts";

const PAGES = globSync(["README.md", "CHANGELOG.md", "docs/**/*.md"], { cwd: REPO });
const program = await createProgram();

/** These are about the flags of other programs. */
const ABOUT_OTHER_CLIS = /what-follows|providers|internals|contributing/;
const OTHERS_FLAGS = `--add-dir --allowedTools --cd --ephemeral --flag --install-links --no-daemon
  --no-session-persistence`.split(/\s+/);

const textOf = (page) => readFileSync(join(REPO, page), "utf8");
const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const withoutBlocks = (text) => text.replaceAll(/^```[^]*?^```/gm, "");
const spansIn = (text) => found(withoutBlocks(text), /`([^`\n]+)`/g);

function blocksIn(page, language) {
  const blocks = found(textOf(page), new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm"));
  return blocks.map((block) => block.replaceAll("\\\n", ""));
}

/** The words after each `spillway`, up to where the shell or the agent's own command takes over. */
function commandsIn(page) {
  const code = [...blocksIn(page, String.raw`\w+`), ...spansIn(textOf(page))].join("\n");
  const unquoted = code.replaceAll(/(?<= )('[^'#\n]*'|"(?!\$\(|spillway)[^"\n]*")/g, "TEXT");
  const commands = found(unquoted, /(?:^|\$ |[("])spillway ([^\n#>|)"]+)/gm);
  return commands.map((command) => command.split(" -- ")[0].trim().split(/\s+/));
}

const subcommand = (command, name) => command.commands.find((each) => each.name() === name);
const flagsOf = (command) => command.options.map(({ long }) => long);
const allFlagsOf = (command) => [...flagsOf(command), ...command.commands.flatMap(allFlagsOf)];

/** What is wrong with these words, as a command of Spillway's. */
function mistakesIn(words) {
  let command = program;
  const rest = [...words];
  while (command.commands.length > 0 && /^[a-z]/.test(rest[0] ?? "")) {
    command = subcommand(command, rest.shift());
    if (!command) return [`no such command: ${words.join(" ")}`];
  }
  command = subcommand(command, command._defaultCommandName) ?? command;

  return rest.flatMap((word, index) => {
    if (!word.startsWith("--") || word === "--help") return [];
    const option = command.options.find(({ long }) => long === word);
    const value = rest[index + 1];
    const isRight = option && (!value || (option.argChoices?.includes(value) ?? true));
    return isRight ? [] : [`wrong ${word}: ${words.join(" ")}`];
  });
}

function anchorsOf(page) {
  return found(withoutBlocks(textOf(page)), /^#+ (.*)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test.for(PAGES)("%s shows only commands and flags that exist", (page) => {
  expect(commandsIn(page).flatMap(mistakesIn)).toEqual([]);

  const known = new Set([...allFlagsOf(program), ...OTHERS_FLAGS]);
  const spans = ABOUT_OTHER_CLIS.test(page) ? [] : spansIn(textOf(page));
  const flags = spans.filter((span) => span.startsWith("--")).flatMap((s) => s.match(/--[\w-]+/g));
  expect(flags.filter((flag) => !known.has(flag))).toEqual([]);
});

test.for(PAGES)("%s links only to what exists", (page) => {
  const links = found(withoutBlocks(textOf(page)), /(?:\]\(|src(?:set)?=")(?!https:)([^)"]+)/g);
  const dead = links.filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(REPO, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(dead).toEqual([]);
});

test("the list of commands is whole, and has only subcommands that exist", () => {
  const [table] = textOf("docs/commands.md").split("\n## ");
  const rows = found(table, /^\| (`[^|]+\|[^|]+)\|/gm).map(spansIn);
  const shown = program.createHelp().visibleCommands(program);

  expect(new Set([...rows.map(([name]) => name), "help"])).toEqual(
    new Set(shown.map((command) => command.name())),
  );
  expect(rows.flatMap(([name, ...subs]) => subs.flatMap((s) => mistakesIn([name, s])))).toEqual([]);
});

test("every rule that the manual shows is accepted", async ({ box }) => {
  for (const provider of ["claude", "codex", "opencode"]) box.signIn(provider);
  await useRules(box, rule("3fa2b1c0", BLOCK));
  const cwd = join(box.home, "my-app");
  mkdirSync(cwd);

  const files = PAGES.flatMap((page) => blocksIn(page, "json"))
    .filter((json) => json.includes('"condition"'))
    .map((json) => `spillway rules save '${json}'`);
  const typed = PAGES.flatMap((page) => blocksIn(page, "sh"))
    .flatMap((block) => block.split("\n"))
    .filter((line) => /^spillway (rules (save|replay|export|import)|\w+s save) /.test(line));
  expect([files.length, typed.length]).not.toContain(0);

  for (const line of new Set([...files, ...typed])) {
    const script = `spillway() { "$NODE" "$CLI" "$@"; }; ${line}`;
    const [NODE, CLI] = box.cli;
    const { code, stderr } = await box.shell(script, { cwd, env: { NODE, CLI } });
    expect(code, `${line}\n${stderr}`).toBe(0);
  }
});
