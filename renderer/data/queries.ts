import { delay, isEqual, omit, throttle } from "es-toolkit";
import { create } from "zustand";
import { type Failure, toFailure } from "#shared/operations/errors.ts";
import { MINUTE } from "#shared/time.ts";
import { call, type Input, onEvent, type ReadName } from "./transport.ts";

export interface Answer {
  data?: unknown;
  error?: Failure;
}

interface Watch {
  watchers: number;
  /** Counts the reads begun, so that a slow reply never replaces a newer one. */
  begun: number;
  shown: number;
}

/** Forecasts, staleness and rule status change with time alone, which no event announces. */
const READ_AGAIN_EVERY = MINUTE;
/** A scan or a batch writes in bursts. The first write of one still shows at once. */
const BETWEEN_READS = 600;
/** Our own write is announced just before its reply, upon which all is read in any case. */
const TIME_FOR_A_REPLY = 20;
/** After this, a screen is shown with what it has. */
const PATIENCE = 150;

/** The latest answer to each question that something on screen is asking. */
export const useAnswers = create<Record<string, Answer>>(() => ({}));

const watches = new Map<string, Watch>();
const firstReads = new Set<Promise<void>>();
let hold = Promise.resolve();
let nextReadOfAll: ReturnType<typeof setTimeout> | undefined;

/** New questions wait for this. The process that answers them also puts frames on screen. */
export function holdQuestionsUntil(moment: Promise<void>): void {
  hold = moment;
}

export function keyOf<N extends ReadName>(name: N, input: Input<N>): string {
  return JSON.stringify([name, input]);
}

/** Keeps a question answered until the returned function is called. */
export function watch(key: string): () => void {
  const entry = watches.get(key) ?? ask(key);
  entry.watchers++;

  // Not at once, since the page that takes this one's place may ask the same.
  return () =>
    queueMicrotask(() => {
      if (--entry.watchers > 0) return;
      watches.delete(key);
      useAnswers.setState((answers) => omit(answers, [key]), true);
    });
}

function ask(key: string): Watch {
  const entry = { watchers: 0, begun: 0, shown: 0 };
  watches.set(key, entry);
  const first: Promise<void> = hold.then(() => read(key)).finally(() => firstReads.delete(first));
  firstReads.add(first);
  return entry;
}

/** Keeps a question answered for good, ahead of its first watcher. Resolves with the first reply. */
export function keep(key: string): Promise<void> {
  watches.set(key, { watchers: 1, begun: 0, shown: 0 });
  return read(key);
}

/** Resolves once every new question has a reply, and so have those that the replies led to. */
export async function firstAnswers(): Promise<void> {
  const givenUp = hold.then(() => delay(PATIENCE)).then(() => true);
  // The render that is under way may have more to ask.
  await Promise.resolve();
  while (firstReads.size > 0) {
    if ((await Promise.race([Promise.all(firstReads), givenUp])) === true) return;
  }
}

export async function read(key: string): Promise<void> {
  const entry = watches.get(key);
  if (!entry) return;

  const turn = ++entry.begun;
  const [name, input] = JSON.parse(key) as [ReadName, Input<ReadName>];
  const answer: Answer = await call(name, input).then(
    (data) => ({ data }),
    (error: unknown) => ({ error: toFailure(error) }),
  );
  if (watches.get(key) !== entry || turn < entry.shown) return;

  entry.shown = turn;
  const before = useAnswers.getState()[key];
  // The last good data stays beside an error, so a passing failure never unmounts an edit.
  const after = answer.error ? { ...before, ...answer } : answer;
  if (!isEqual(before, after)) useAnswers.setState({ [key]: after });
}

export async function readAll(): Promise<void> {
  clearTimeout(nextReadOfAll);
  await Promise.all([...watches.keys()].map(read));
}

function readAllIfVisible(): void {
  if (!document.hidden) void readAll();
}

function readAllSoon(): void {
  clearTimeout(nextReadOfAll);
  nextReadOfAll = setTimeout(readAllIfVisible, TIME_FOR_A_REPLY);
}

onEvent("changed", throttle(readAllSoon, BETWEEN_READS));
document.addEventListener("visibilitychange", readAllIfVisible);
setInterval(readAllIfVisible, READ_AGAIN_EVERY);
