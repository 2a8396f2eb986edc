import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { readItemFile } from "./item-file.ts";

const folder = mkdtempSync(join(tmpdir(), "spillway-items-"));
afterAll(() => rmSync(folder, { recursive: true }));

async function read(name: string, content: string | Buffer, columns = ["id", "text"]) {
  const file = join(folder, name);
  const items: string[][] = [];
  writeFileSync(file, content);
  await readItemFile({ file, columns }, (_, values) => items.push([...values.values()]));
  return items;
}

const CLEAN = 'id,text\n007,"a, b; c"\n7,"é\n""q"""\n';

test.each([
  ["clean", "a.csv", CLEAN],
  ["with semicolons", "a.csv", 'id;text\n007;"a, b; c"\n7;"é\n""q"""'],
  [
    "with a byte-order mark and Windows line ends",
    "a.CSV",
    `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
  ],
  ["with another header case", "a.csv", CLEAN.replace("id,text", " ID ,Text")],
  ["with a title and empty rows", "a.csv", `Tickets; March,\n,\n${CLEAN},\n\n`],
  ["with a space after each separator", "a.csv", 'id; text\n007;"a, b; c "\n7;" é\n""q"""'],
  ["in two parts and joined", "a.csv", `\uFEFF${CLEAN.replace("\n7", "\n\uFEFFid,text\n7")}`],
  ["with a separator line", "a.csv", `sep=,\n${CLEAN}`],
  [
    "as Unicode text",
    "a.txt",
    Buffer.from('\uFEFFid\ttext\r\n007\ta, b; c\r\n7\t"é\n""q"""\r\n', "utf16le"),
  ],
  [
    "as JSON Lines",
    "a.jsonl",
    '\uFEFF{"ID":"007","text":"a, b; c"}\r\n\r\n{"text":"é\\n\\"q\\"","id":7}',
  ],
])("a file saved %s gives the same items", async (_, name, content) => {
  expect(await read(name, content)).toEqual([
    ["007", "a, b; c"],
    ["7", 'é\n"q"'],
  ]);
});

test.each([
  ["a.txt", 'a, b\n\n"c\n', ["a, b", '"c']],
  ["a.csv", 'text\na, b\n"c, d"\n', ["a, b", "c, d"]],
  ["a.txt", 'id,text\n1,"a, b"\n', ["a, b"]],
  ["a.txt", "Tickets\t\nid\ttext\n1\ta, b\n", ["a, b"]],
  ["a.tsv", 'id\ttext\n1\tShe said "hi"\n2\t5" nails\n', ['She said "hi"', '5" nails']],
])("%s keeps commas and quotes that are text", async (name, content, texts) => {
  expect((await read(name, content, ["text"])).flat()).toEqual(texts);
});

test.each(["1.10", "1e3", "-0.0", "12345678901234567890", '{"a\\"1":[19.90,"2.50",true,null]}'])(
  "JSON Lines keep %s as it is written",
  async (value) => {
    expect(await read("a.jsonl", `{"text": "1.0", "id": ${value}}`)).toEqual([[value, "1.0"]]);
  },
);

test.each(["Text, call or write\nb\n", "text\nb\n"])(
  "the first line of %j is neither dropped nor run on a guess",
  async (content) => {
    await expect(read("a.txt", content, ["text"])).rejects.toThrow("a header or an item");
  },
);

test("a character or a line end that two reads split stays whole", async () => {
  const items = await read("a.csv", `id,text\r\n${'1,"é\r\né"\r\n'.repeat(70_000)}`);

  expect(items).toHaveLength(70_000);
  expect(new Set(items.flat())).toEqual(new Set(["1", "é\né"]));
});

test.each([
  ["a.csv", "id;body\n1;a\n", 'row 1: there is no column "text" (there is: "id", "body")'],
  ["a.csv", "id,text,Text,text\n1,a,b,c\n", 'row 1: two columns are named "text"'],
  ["a.csv", "id,text\n1,a\n2,b,c\n", "row 3: there are 3 cells under 2 column names"],
  ["a.csv", "id,text\n1\n", 'row 2: the row ends before "text"'],
  ["a.csv", 'id,text\n1,"a\n2,b\n', "row 2: a quote is not closed"],
  ["a.csv", Buffer.from("id,text\n1,é\n", "latin1"), "is not UTF-8"],
  ["a.jsonl", '{"id":1,"text":"a"}\n{"id":2}\n', 'row 2: there is no column "text"'],
  ["a.csv", 'id, text, note\n1, "a, b"\n', "row 2: a space stands before a quote"],
  ["a.json", '[{"id":1,"text":"a"}]', "turns an array into lines"],
])("%s holding %j is refused by name", async (name, content, message) => {
  await expect(read(name, content)).rejects.toThrow(message);
});
