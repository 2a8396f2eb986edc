import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { parseJson } from "#main/providers/replies.ts";
import { CHOICES, IDENTITIES, isCommonWord, isTerm, MEASURES } from "./safe-words.ts";

const MAX_DEPTH = 20;
const MAX_ENTRIES = 100;
const MAX_VALUES = 2000;
const MAX_TEXT = 1000;
const MAX_NAME = 60;
const MAX_NAME_PARTS = 8;

/** From here up, a whole number could tell one customer from all the others. */
const LEAST_ID = 100_000;

const REMOVED = "…";

const Structure = z.union([z.array(z.unknown()), z.record(z.string(), z.unknown())]);

interface Place {
  /** The word of the nearest key that says what the value is, in lower case. */
  subject: string;
  isMeasure: boolean;
  depth: number;
  /** Shared by the whole reply. */
  budget: { values: number };
}

/**
 * A reply with only what is known to be safe left in it: its shape, amounts, dates and plain words.
 * It comes back in parts, each a piece of JSON or a line of other text.
 */
export function scrub(reply: string): unknown[] {
  const budget = { values: MAX_VALUES };
  return scrubParts(stripVTControlCharacters(reply), {
    subject: "",
    isMeasure: false,
    depth: 0,
    budget,
  });
}

function scrubParts(text: string, place: Place): unknown[] {
  const whole = aroundJson(text);
  if (!whole) return scrubLines(text, place);
  const [before, json, after] = whole;
  return [...scrubLines(before, place), scrubValue(json, place), ...scrubLines(after, place)];
}

function scrubLines(text: string, place: Place): unknown[] {
  const lines = text.split("\n").filter((line) => line.trim());
  return firstOf(lines, place, (line) => aroundJson(line) ?? [line])
    .flat()
    .filter((part) => part !== "")
    .map((part) => (typeof part === "string" ? scrubProse(part) : scrubValue(part, place)));
}

/** A CLI may put a notice, a header or an error's own words around its JSON. */
function aroundJson(text: string): [string, object, string] | undefined {
  const start = /^\s*\[\s*["{[\d]/.test(text) ? text.indexOf("[") : text.indexOf("{");
  const end = text.lastIndexOf(text[start] === "[" ? "]" : "}") + 1;
  const json = start === -1 ? undefined : parseJson(Structure, text.slice(start, end));
  return json && [text.slice(0, start).trim(), json, text.slice(end).trim()];
}

function scrubValue(value: unknown, place: Place): unknown {
  if (typeof value === "number") return isSafeNumber(value, place) ? value : "<number>";
  if (typeof value === "string") return scrubString(value, place);
  if (typeof value !== "object" || value === null) return value;
  if (place.depth >= MAX_DEPTH) return "<nested too deeply>";

  const depth = place.depth + 1;
  if (Array.isArray(value)) {
    const kept = firstOf(value, place, (item) => scrubValue(item, { ...place, depth }));
    return kept.length < value.length ? [...kept, `<${value.length - kept.length} more>`] : kept;
  }

  const entries = Object.entries(value);
  const kept = firstOf(entries, place, ([key, item], index): [string, unknown] => {
    const words = partsOf(key.slice(-MAX_NAME)).map((word) => word.toLowerCase());
    const name = scrubKey(key, place);
    const subject = subjectOf(words) ?? place.subject;
    const isMeasure = words.some((word) => MEASURES.has(word));
    return [
      name === key ? key : `${name} #${index + 1}`,
      scrubValue(item, { ...place, depth, subject, isMeasure }),
    ];
  });
  if (kept.length < entries.length) kept.push(["<more keys>", entries.length - kept.length]);
  return Object.fromEntries(kept);
}

/** `org_name` is about an organisation, and a bare `name` about whatever holds it. */
function subjectOf(words: string[]): string | undefined {
  const [last, before = ""] = words
    .filter((word) => !/^(name|number|val|value)$/.test(word))
    .toReversed();
  return last === "id" && /^(limit|model)$/.test(before) ? "kind" : last;
}

/** As many of them as the limits allow. */
function firstOf<T, U>(items: T[], { budget }: Place, map: (item: T, index: number) => U): U[] {
  const kept: U[] = [];
  for (const [index, item] of items.slice(0, MAX_ENTRIES).entries()) {
    if (budget.values-- <= 0) break;
    kept.push(map(item, index));
  }
  return kept;
}

function isSafeNumber(value: number, { subject, isMeasure, depth }: Place): boolean {
  // A reply repeats the number of our own request.
  if (IDENTITIES.has(subject)) return subject === "id" && depth === 1 && Math.abs(value) < 100;
  return (
    isMeasure ||
    Math.abs(value) < LEAST_ID ||
    value % 1000 === 0 ||
    value % 1 !== 0 ||
    isRecent(value)
  );
}

/** Seconds or milliseconds since 1970, within about a year of now. */
function isRecent(value: number): boolean {
  return [value, value * 1000].some((at) => Math.abs(at / Date.now() - 1) < 0.02);
}

function scrubString(text: string, place: Place): unknown {
  const removed = `<text of ${text.length}>`;
  if (text === "") return text;
  if (IDENTITIES.has(place.subject)) return removed;
  if (/^-?\d{1,20}(\.\d{1,20})?$/.test(text))
    return isSafeNumber(Number(text), place) ? text : "<digits>";
  if (isDate(text)) return text;
  if (CHOICES.has(place.subject) && isChosenName(text)) return text;

  const nested = place.depth < MAX_DEPTH && aroundJson(text);
  const scrubbed = nested
    ? scrubParts(text, { ...place, depth: place.depth + 1 })
        .map((part) => (typeof part === "string" ? part : JSON.stringify(part)))
        .join(" ")
    : scrubProse(text);
  return scrubbed === REMOVED ? removed : scrubbed;
}

function scrubKey(key: string, { subject }: Place): string {
  if (isName(key, isTerm) || isDate(key)) return key;
  // Under `users`, say, the keys are the users.
  const listsIdentities = IDENTITIES.has(subject) && subject.endsWith("s");
  if (listsIdentities) return REMOVED;
  if (isChosenName(key)) return key;

  if (key.length > MAX_NAME || !/^[a-z]+((_[a-z]|[A-Z])[a-z]+)+$/.test(key)) return REMOVED;
  return key.replaceAll(/[A-Z]?[a-z]+/g, (word) => (isCommonWord(word) ? word : REMOVED));
}

/** As a programmer writes one: `burn_rate`, `burnRate`, `BURN_RATE`. Not `Burn`, nor `burn-rate`. */
function isChosenName(text: string): boolean {
  return /^([a-z]\w*|[A-Z\d_]+)$/.test(text) && isName(text, isCommonWord);
}

/** Known words and short numbers, joined in any usual way, as in `five_hour` or `gpt-5.5-codex`. */
function isName(text: string, isKnown: (word: string) => boolean): boolean {
  if (text.length > MAX_NAME || !/^-{0,2}\w+((-|(?<=\d)\.(?=\d))\w+)*$/.test(text)) return false;
  const parts = partsOf(text);
  const numbers = parts.filter((part) => /^v?\d{1,3}[a-z]?$/.test(part));
  return (
    parts.length <= MAX_NAME_PARTS &&
    numbers.length <= 2 &&
    parts.every((part) => numbers.includes(part) || isKnown(part))
  );
}

function partsOf(name: string): string[] {
  return name.split(/[^A-Za-z\d]+|(?<=[a-z])(?=[A-Z])|(?<=[a-z]{3})(?=\d)/).filter(Boolean);
}

const CALENDAR_WORDS =
  /\b(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?|utc|gmt|at)\b|(?<=\d ?)([ap]m|st|nd|rd|th|t|z)/gi;

/** In any form, since a form that we do not know is a usual cause of a report. */
function isDate(text: string): boolean {
  if (text.length > MAX_NAME || !/\b20\d\d\b|\b\d\d?:\d\d\b/.test(text)) return false;
  const rest = text
    .replaceAll(CALENDAR_WORDS, " ")
    .replace(/(:\d\d)\.\d{1,9}/, "$1")
    .replace(/\b20\d\d\b/, "")
    .replace(/(:\d\d\s*)[+-]\d{4}$/, "$1");
  return /^[\d\s,./:+-]*$/.test(rest) && !/\d{3}/.test(rest);
}

/** Sentences are where names turn up, so only our own terms and short numbers stay. */
function scrubProse(text: string): string {
  const kept = text
    .slice(0, MAX_TEXT)
    // A telephone number is one word, though it is written in groups.
    .replaceAll(/\d+([\s()]+\d+)+/g, REMOVED)
    .replaceAll(/(?:(?<=<)[/!])?([^\s<>{}[\]()"'`,;]+)/g, (all, chunk: string) => {
      const [, word = "", ending = ""] = /^(.*?)([.:!?]{0,3})$/.exec(chunk) ?? [];
      const isSafe = isName(word.replace(/^\$|%$/, ""), isTerm) || isDate(word);
      return isSafe ? all : REMOVED + ending;
    })
    .replaceAll(/\s+/g, " ")
    .replaceAll(/…( …)+/g, REMOVED);
  return text.length > MAX_TEXT ? `${kept} <${text.length - MAX_TEXT} more>` : kept.trim();
}
