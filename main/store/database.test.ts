import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { Database } from "./database.ts";
import { aStore } from "./fixtures.ts";

const BIG = "x".repeat(600_000);

test("closing empties a long log, though another connection stays open", () => {
  const { db, folder } = aStore();
  const passing = new Database(folder);
  passing.run("INSERT INTO settings (key, value) VALUES ('big', ?)", BIG);
  passing.close();

  expect(statSync(`${db.file}-wal`).size).toBe(0);
  expect(db.get("SELECT value FROM settings WHERE key = 'big'")).toEqual({ value: BIG });
});

test("closing does not wait for a writer, whose work stands", () => {
  const { db, folder } = aStore();
  const passing = new Database(folder, 10 ** 9);
  passing.run("INSERT INTO settings (key, value) VALUES ('big', ?)", BIG);
  db.transaction(() => {
    db.run("INSERT INTO settings (key, value) VALUES ('small', '1')");
    passing.close();
  });

  expect(db.all("SELECT key FROM settings WHERE key IN ('big', 'small')")).toHaveLength(2);
});
