import {
  closeSync,
  copyFileSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { Endpoint, resultsOf } from "#e2e/support/batches.ts";
import { writeFiles } from "#e2e/support/lived-in/files.ts";
import { addOurAccount } from "#e2e/support/moves.ts";
import { REPO } from "#e2e/support/paths.ts";
import { BLOCK, rule, useRules } from "#e2e/support/rules.ts";
import { expect, test } from "./test.ts";

test("the store is made in AppData, and keeps what several processes write", async ({ box }) => {
  delete box.env.SPILLWAY_HOME;
  const ids = ["one", "three", "two"];
  await Promise.all(ids.map((id) => box.json(["rules", "save", JSON.stringify(rule(id, BLOCK))])));

  const { rules } = await box.json(["rules", "list"]);
  expect(rules.map(({ id }) => id).toSorted()).toEqual(ids);
  expect((await box.spillway(["doctor"])).stdout).toContain(join(box.env.APPDATA, "Spillway"));
});

test("a store of version 0.1 opens", async ({ box }) => {
  mkdirSync(box.spillwayHome);
  copyFileSync(join(REPO, "e2e/fixtures/store-1.db"), join(box.spillwayHome, "spillway.db"));

  expect((await box.json(["rules", "list"])).rules).not.toEqual([]);
});

test("a damaged store is recovered", async ({ box }) => {
  await useRules(box, rule("stop", BLOCK));
  writeFileSync(join(box.spillwayHome, "spillway.db"), "not a database ".repeat(500));

  await box.json(["rules", "recover"]);
  expect((await box.json(["rules", "list"])).rules).toMatchObject([{ id: "stop" }]);
});

test("a file is replaced once its reader lets go", async ({ box }) => {
  const file = join(box.spillwayHome, "rules-spare.json");
  await useRules(box, rule("first", BLOCK));
  const reader = openSync(file, "r");
  const saving = box.json(["rules", "import", JSON.stringify([rule("second", BLOCK)])]);

  // The draft stays for as long as the file is held.
  const isWaiting = () => readdirSync(box.spillwayHome).some((name) => name.endsWith("-draft"));
  await expect.poll(isWaiting, { intervals: [10] }).toBe(true);
  closeSync(reader);
  await saving;
  expect(readFileSync(file, "utf8")).toContain("second");
});

test("a second account has the user's settings, with or without links", async ({ box }) => {
  const own = box.signIn("claude");
  const files = { "CLAUDE.md": "Be brief.", "skills/tidy/SKILL.md": "Tidy.", "settings.json": "" };
  writeFiles(own.dir, { ...files, "settings.json": { model: "sonnet" } });
  const spare = await addOurAccount(box, "claude", { name: "spare" });
  writeFiles(own.dir, { "CLAUDE.md": "Be very brief." });

  await box.spillway(["run", "--account", spare.id, "--", "claude", "-p", "hi"]);
  expect(Object.keys(files).map((name) => readFileSync(join(spare.dir, name), "utf8"))).toEqual([
    "Be very brief.",
    "Tidy.",
    expect.stringContaining("sonnet"),
  ]);
});

test("a mistyped --validate stops the batch, and a good one passes CRLF items", async ({ box }) => {
  const endpoint = new Endpoint(box);
  writeFileSync(join(box.project, "items.csv"), "id,text\r\n1,one\r\n2,two\r\n");
  const run = (validate) =>
    box.spillway([...endpoint.run("--concurrency 1"), "--validate", validate]);

  const mistyped = await run("no-such-checker --strict");
  expect(mistyped.stdout + mistyped.stderr).toContain("could not run");
  expect(endpoint.prompts).toEqual(["one"]);
  expect(await run("node -e 0")).toMatchObject({ code: 0 });
  expect(resultsOf(box).map(({ output }) => output)).toEqual(["ONE", "TWO"]);
});
