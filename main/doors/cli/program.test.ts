import { expect, test } from "vitest";
import { createProgram } from "./program.ts";

const namesIn = async (word?: string) => {
  const program = await createProgram(word);
  return program
    .createHelp()
    .visibleCommands(program)
    .map((command) => command.name())
    .filter((name) => name !== "help");
};

test("COMMANDS names every command, so that none has to load the others", async () => {
  const all = await namesIn();
  expect(all).toContain("usage");

  for (const name of all) {
    const loaded = await namesIn(name);
    expect(loaded).toContain(name);
    expect(loaded, name).not.toEqual(all);
  }
});
