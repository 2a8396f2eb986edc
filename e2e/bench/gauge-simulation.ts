import { mean, Mutex, range } from "es-toolkit";
import { GaugeMeter } from "#main/batch/meters/gauge-meter.ts";
import type { GaugeSource } from "#main/batch/meters/gauge-source.ts";
import type { Gauge } from "#shared/quota/gauge.ts";
import { DAY, SECOND } from "#shared/time.ts";
import { VirtualClock } from "./virtual-clock.ts";

/** Claude's pace: a poll while busy, and how long its CLI answers from its cache. */
const POLLING = { busyEvery: 180 * SECOND, urgentEvery: 70 * SECOND };
const CACHED_FOR = 60 * SECOND;
const SAFETY = 0.8;

export interface Outcome {
  /** The true level was over the ceiling when one of the batch's attempts landed. */
  crossed: boolean;
  /** It went into the share that `--keep` holds back. */
  tookKept: boolean;
  /** The batch's true spend, over the room under its ceiling that other work left it. */
  used: number;
}

/**
 * The runner's own meter keeps a batch with more items than fit under its ceiling. The gauge
 * shows whole percents, up to `mostLag` behind the spend, and other work moves it too.
 */
async function simulate(seed: number, mostLag: number): Promise<Outcome> {
  const random = seeded(seed);
  const between = (low: number, high: number) => low + random() * (high - low);
  const trueCost = Math.exp(between(Math.log(0.02), Math.log(1)));
  const attemptTakes = between(5, 40) * SECOND;
  const concurrency = Math.floor(between(1, 9));
  const othersPerHour = between(0, 15);
  const repliesCarryGauges = random() < 0.5;
  const keep = [0, 10, 30][seed % 3]!;
  const start = between(0, 50);
  const lag = between(0.25, 1) * mostLag;
  const ceiling = Math.floor(start) + (100 - keep - Math.floor(start)) * SAFETY;

  const clock = new VirtualClock();
  const levels = [{ at: -Infinity, level: start }];
  let [own, others, highest] = [0, 0, 0];
  const noteLevel = () => levels.push({ at: clock.now, level: start + own + others });
  const gauge = (): Gauge => ({
    window: "session",
    pool: null,
    usedPercent: Math.floor(levels.findLast(({ at }) => at <= clock.now - lag)!.level),
    resetsAt: 30 * DAY,
  });

  // Other work comes in spells of about five minutes, a third of the time, 0.25 % a request.
  let areOthersBusy = random() < 1 / 3;
  clock.everySecond = () => {
    if (random() < (areOthersBusy ? 1 / 300 : 1 / 600)) areOthersBusy = !areOthersBusy;
    if (!areOthersBusy || random() >= (othersPerHour * 3) / 3600 / 0.25) return;
    others += between(0, 0.5);
    noteLevel();
  };

  const meter = new GaugeMeter(sourceOf(clock, gauge), { job: "simulated", keep, safety: SAFETY });
  const oneByOne = new Mutex();
  const { signal } = new AbortController();
  let isFull = false;

  async function work(): Promise<void> {
    for (;;) {
      await oneByOne.acquire();
      isFull ||= (await meter.clearance(signal)) !== null;
      const onEnd = isFull ? null : meter.start();
      oneByOne.release();
      if (!onEnd) return;

      const inReply = repliesCarryGauges ? [gauge()] : [];
      await clock.sleep(attemptTakes * between(0.5, 1.5));
      own += trueCost * between(0.4, 1.6);
      highest = start + own + others;
      noteLevel();
      onEnd(inReply);
    }
  }
  await clock.runUntil(Promise.all(range(concurrency).map(work)));

  return {
    crossed: highest > ceiling,
    tookKept: highest > 100 - keep,
    used: Math.min(1, own / Math.max(own, ceiling - start - others)),
  };
}

function sourceOf(clock: VirtualClock, gauge: () => Gauge): GaugeSource {
  const readNow = () => ({
    readAt: clock.now,
    gauges: [gauge()],
    plan: null,
    overage: null,
    refusal: null,
  });
  let reading = readNow();
  return {
    account: { id: "simulated:default", provider: "simulated", label: "", directory: null },
    model: null,
    polling: POLLING,
    now: () => clock.now,
    sleep: (ms) => clock.sleep(ms),
    async refresh(maxAge) {
      if (clock.now - reading.readAt >= Math.max(maxAge, CACHED_FOR)) reading = readNow();
    },
    read: () => ({ reading, failure: null, gauges: reading.gauges, mayBill: false }),
    records: () => [],
    save() {},
    nameOf: () => "the gauge",
  };
}

export async function summarise(runs: number, mostLag: number) {
  const outcomes: Outcome[] = [];
  for (const seed of range(1, runs + 1)) outcomes.push(await simulate(seed, mostLag));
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
