import { mean, range } from "es-toolkit";
import { ceilingLevel, nextStep, startTrack, withReading } from "#shared/admission/gauge-cost.ts";
import type { Gauge } from "#shared/quota/gauge.ts";

/** Claude's pace, in seconds: a poll while busy, and how long its CLI caches a reading. */
const POLL_EVERY = 180;
const CACHED_FOR = 70;

export interface Outcome {
  /** The true level was over the ceiling when one of the batch's attempts landed. */
  crossed: boolean;
  /** It went into the share that `--keep` holds back. */
  tookKept: boolean;
  /** The batch's true spend, over the room under its ceiling that other work left it. */
  used: number;
}

/** A batch with more items than fit, on one whole-percent gauge that other work moves too. */
export function simulate(seed: number): Outcome {
  const random = seeded(seed);
  const between = (low: number, high: number) => low + random() * (high - low);
  const trueCost = Math.exp(between(Math.log(0.02), Math.log(1)));
  const seconds = between(5, 40);
  const concurrency = Math.floor(between(1, 9));
  const othersPerHour = between(0, 15);
  const repliesCarryGauges = random() < 0.5;
  const margins = { keep: [0, 10, 30][seed % 3]!, safety: 0.8 };
  const start = between(0, 50);

  let [own, others, highest, started, ended, polledAt] = [0, 0, 0, 0, 0, 0];
  let areOthersBusy = random() < 1 / 3;
  let inFlight: { endsAt: number; startedAt: number; endedBefore: number; gauge: Gauge }[] = [];
  const level = () => start + own + others;
  const gauge = (): Gauge => ({
    window: "session",
    pool: null,
    usedPercent: Math.floor(level()),
    resetsAt: 1,
  });
  let track = startTrack(gauge(), 0);
  const ceiling = ceilingLevel(track, margins);

  for (let now = 1, isFull = false; !isFull || inFlight.length > 0; now++) {
    // Other work comes in spells of about five minutes, a third of the time, 0.25 % a request.
    if (random() < (areOthersBusy ? 1 / 300 : 1 / 600)) areOthersBusy = !areOthersBusy;
    if (areOthersBusy && random() < (othersPerHour * 3) / 3600 / 0.25) others += between(0, 0.5);

    for (const attempt of inFlight.filter(({ endsAt }) => endsAt <= now)) {
      own += trueCost * between(0.4, 1.6);
      highest = level();
      ended += 1;
      if (repliesCarryGauges)
        track = withReading(track, attempt.gauge, attempt.startedAt, started - attempt.endedBefore);
    }
    inFlight = inFlight.filter(({ endsAt }) => endsAt > now);

    const waitsForReading = nextStep(track, margins) === "read" && inFlight.length === 0;
    if (now - polledAt >= (waitsForReading ? CACHED_FOR : POLL_EVERY)) {
      polledAt = now;
      track = withReading(track, gauge(), now, started - ended);
    }
    while (!isFull && inFlight.length < concurrency) {
      const step = nextStep(track, margins);
      isFull = step === "full";
      if (step !== "go") break;
      started += 1;
      track = { ...track, unseen: track.unseen + 1 };
      inFlight.push({
        endsAt: now + seconds * between(0.5, 1.5),
        startedAt: now,
        endedBefore: ended,
        gauge: gauge(),
      });
    }
  }
  return {
    crossed: highest > ceiling,
    tookKept: highest > 100 - margins.keep,
    used: Math.min(1, own / Math.max(own, ceiling - start - others)),
  };
}

export function summarise(runs: number, firstSeed = 1) {
  const outcomes = range(firstSeed, firstSeed + runs).map(simulate);
  return {
    crossed: outcomes.filter(({ crossed }) => crossed).length,
    tookKept: outcomes.filter(({ tookKept }) => tookKept).length,
    meanUsed: mean(outcomes.map(({ used }) => used)),
    leastUsed: Math.min(...outcomes.map(({ used }) => used)),
  };
}

/** The Lehmer generator. Neighbouring seeds begin alike, so the first draws are thrown away. */
function seeded(seed: number): () => number {
  let state = seed;
  const next = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  range(5).forEach(next);
  return next;
}
