import { isEqual, omit, throttle } from "es-toolkit";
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

/** The latest answer to each question that something on screen is asking. */
export const useAnswers = create<Record<string, Answer>>(() => ({}));

const watches = new Map<string, Watch>();
let hold = Promise.resolve();

/** New questions wait for this. The process that answers them also puts frames on screen. */
export function holdQuestionsUntil(moment: Promise<void>): void {
  hold = moment;
}

export function keyOf<N extends ReadName>(name: N, input: Input<N>): string {
  return JSON.stringify([name, input]);
}

/** Keeps a question answered until the returned function is called. */
export function watch(key: string): () => void {
  const entry = watches.get(key) ?? { watchers: 0, begun: 0, shown: 0 };
  watches.set(key, entry);
  if (entry.watchers++ === 0) void hold.then(() => read(key));

  return () => {
    if (--entry.watchers > 0) return;
    watches.delete(key);
    useAnswers.setState((answers) => omit(answers, [key]), true);
  };
}

/** Keeps a question answered for good, ahead of its first watcher. Resolves with the first reply. */
export function keep(key: string): Promise<void> {
  watches.set(key, { watchers: 1, begun: 0, shown: 0 });
  return read(key);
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
  await Promise.all([...watches.keys()].map(read));
}

function readAllIfVisible(): void {
  if (!document.hidden) void readAll();
}

onEvent("changed", throttle(readAllIfVisible, BETWEEN_READS));
document.addEventListener("visibilitychange", readAllIfVisible);
setInterval(readAllIfVisible, READ_AGAIN_EVERY);
