import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { scrub } from "./scrub.ts";

const scrubbed = (reply) => scrub(typeof reply === "string" ? reply : JSON.stringify(reply));

test("the shape, amounts, dates and a provider's own words stay, also those that are new to us", () => {
  const reply = {
    id: 3,
    burnRate: { used_percent: 42.5, cap: 12_345_678, left: "6400", isFrozen: false, note: null },
    rows: [{ kind: "fair_share", window: "fortnight", model: "gpt-5.5-codex" }, []],
    planType: "max",
    currency: "JPY",
    unit: "TIME_UNIT_MINUTE",
    limitId: "codex",
    until: Math.floor(Date.now() / 1000) + 3600,
    "2027-01-04": 7,
  };

  expect(scrubbed(reply)).toEqual([reply]);
});

test.each([
  "2027-01-04T09:30:00.123456+00:00",
  "2027-01-04 09:30:00 +0100",
  "04/01/2027",
  "Mon, 04 Jan 2027 09:30:00 GMT",
  "May 4th, 2027 at 9:30pm",
])("a reset at %s stays", (resets) => {
  expect(scrubbed({ resets })).toEqual([{ resets }]);
});

// Each with the parts of it that must not show.
const PRIVATE = [
  ["sk-ant-oat01-Zx81kQp0vB7", /Zx81|oat01/],
  ["eyJhbGciOiJub25lIn0.eyJzdWIiOiJhIn0.c2ln", /eyJ|c2ln/],
  ["made-up-endpoint-key", /made/],
  ["Bearer deadbeefcafe", /beef/],
  ["ada@usage.team", /ada|@/],
  ["https://portal.initech.example/u/ada?plan=pro", /portal|initech|ada/],
  ["usage.team", /usage\.team/],
  ["10.12.13.14", /12\.13/],
  ["fe80::12:34", /fe80/],
  ["/Users/Grace Hopper/garden", /grace|hopper|garden/i],
  ["C:\\Users\\ada\\garden", /ada|garden/],
  ["Mark Smith", /mark|smith/i],
  ["Max", /Max/],
  ["bob", /bob/],
  ["ada", /ada/],
  ["ada_usage", /ada/],
  ["Blue Garden", /blue|garden/i],
  ["山田太郎", /山|郎/],
  ["org_8fKq2LmZ", /8fKq/],
  ["3f2b8c1e-77aa-4c1d-9e55-0a1b2c3d4e5f", /3f2b|77aa|4e5f/],
  ["48211937", /4821/],
  ["+1 (555) 867-5309", /555|867|5309/],
  ["555 867 2027", /555|867/],
];

const PLACES = {
  "a value": (it) => ({ thing: it }),
  "a value that is usually a choice": (it) => ({ plan: it }),
  "a list": (it) => [{ rows: [it] }],
  "a key": (it) => ({ usage: { [it]: 1 } }),
  "a sentence": (it) => ({ message: `Access for ${it} was denied.` }),
  "JSON in a string": (it) => ({ body: JSON.stringify({ [it]: JSON.stringify({ name: it }) }) }),
  "JSON in a sentence": (it) => ({ error: `failed: 403; body=${JSON.stringify({ name: it })}` }),
  "a page": (it) => `<html><a href="${it}" title='${it}'>${it}</a></html>`,
  "JSON that is cut off": (it) => JSON.stringify({ name: it, more: 1 }).slice(0, -3),
  "lines around JSON": (it) => `Hello ${it}\n{"id":1}\n${it}={"id":2} ${it}`,
};

test.each(Object.entries(PLACES))("nothing private stays in %s", (_, place) => {
  for (const [text, trace] of PRIVATE)
    expect(JSON.stringify(scrubbed(place(text))), text).not.toMatch(trace);
});

test("under a key that tells who someone is, even a plain word or a small number goes", () => {
  const reply = {
    user: { id: 42, login: "garden", name: "Claude", type: "person" },
    org_id: 5_000_000,
    seat: 48_211_937,
    members: { garden: 1, flower: 2 },
  };

  expect(scrubbed(reply)).toEqual([
    {
      user: { id: "<number>", login: "<text of 6>", name: "<text of 6>", type: "person" },
      org_id: "<number>",
      seat: "<number>",
      members: { "… #1": 1, "… #2": 2 },
    },
  ]);
});

test.each([
  ["error: unknown option '--verbose'", ["error: unknown option '--verbose'"]],
  ["<html><title>502 Bad Gateway</title> by zork", ["<html><title>502 Bad Gateway</title> by …"]],
  [
    'Content-Length: 8\r\n\r\n{"id":1}Content-Length: 8\r\n\r\n{"id":2}',
    ["Content-Length: 8", { id: 1 }, "Content-Length: 8", { id: 2 }],
  ],
  ['Update available\n{\n  "used": 4\n}\n', ["Update available", { used: 4 }]],
  [
    '{"body":"{\\"used\\":4,\\"email\\":\\"a@b.c\\"}"}',
    [{ body: '{"used":4,"email":"<text of 5>"}' }],
  ],
  ["", []],
])("%j can still be understood", (reply, parts) => {
  expect(scrub(reply)).toEqual(parts);
});

test("no random token stays, wherever it stands", async () => {
  const token = fc
    .stringMatching(/^[A-Za-z0-9]{8}[\w+/.-]{8,60}$/)
    .filter((it) => /[g-z].*[g-z]/i.test(it));
  await fc.assert(
    fc.property(token, fc.constantFrom(...Object.values(PLACES)), (text, place) => {
      expect(JSON.stringify(scrubbed(place(text)))).not.toContain(text.slice(0, 8));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ["deep", "[".repeat(100_000) + "]".repeat(100_000)],
  ["deep in keys", '{"a":'.repeat(50_000) + "1" + "}".repeat(50_000)],
  ["long", JSON.stringify(Array.from({ length: 300 }, () => Array(300).fill("the limit ")))],
  ["one word", "1 ".repeat(500_000)],
  ["many lines", "{\n".repeat(400_000)],
])("a reply that is %s is cut short", (_, reply) => {
  expect(JSON.stringify(scrub(reply)).length).toBeLessThan(50_000);
});

test("a usual reply loses no percent", () => {
  const folder = join(import.meta.dirname, "../../providers/claude/samples");
  const percents = (text) => text.match(/"(utilization|percent)":[\d.]+/g);
  for (const name of readdirSync(folder).filter((it) => it.startsWith("usage-"))) {
    const reply = JSON.stringify(JSON.parse(readFileSync(join(folder, name), "utf8")));
    expect(percents(JSON.stringify(scrub(reply)))).toEqual(percents(reply));
  }
});
