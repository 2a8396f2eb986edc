import { EventEmitter, once } from "node:events";
import { maxBy } from "es-toolkit";
import {
  costOf,
  costOrGuess,
  fitsDespiteLag,
  fitsInAWindow,
  type GaugeTrack,
  hasTurned,
  type Margins,
  MOST_LAG,
  nextOnGauge,
  PILOT_ITEMS,
  resumeTrack,
  roomOf,
  startTrack,
  stillToShow,
  withReading,
} from "#shared/admission/gauge-cost.ts";
import { formatAmount } from "#shared/admission/words.ts";
import type { Account } from "#shared/quota/account.ts";
import { type Gauge, isSameGauge } from "#shared/quota/gauge.ts";
import { MINUTE, SECOND } from "#shared/time.ts";
import type { TrackRecord } from "../gauge-tracks.ts";
import type { Deferral } from "../targets/target.ts";
import type { GaugeSource } from "./gauge-source.ts";
import type { Room } from "./room.ts";

const LOOK_AGAIN_AFTER = 5 * MINUTE;
/** Providers need a moment to show a new window. */
const AFTER_RESET = 5 * SECOND;

type Step = ReturnType<typeof nextOnGauge> | "catch-up";

interface Asking {
  /** Wait for a reading that shows what an attempt costs, if one has been made. */
  toMeasure?: boolean;
  onWait?: (note: string | null) => void;
}

/** Keeps one job under its ceiling on every gauge of an account that its model draws on. */
export class GaugeMeter {
  readonly account: Account;
  readonly #source: GaugeSource;
  readonly #job: Margins & { job: string };
  readonly #events = new EventEmitter();
  readonly #endedAt: number[] = [];
  #started = 0;
  #tracks: GaugeTrack[] = [];
  /** While there is no gauge: after how many attempts to look for one again. */
  #nextLook = PILOT_ITEMS;

  constructor(source: GaugeSource, job: Margins & { job: string }) {
    this.account = source.account;
    this.#source = source;
    this.#job = job;
  }

  rooms(replay: number): Room[] {
    this.#absorbScan();
    const { keep, safety } = this.#job;
    return this.#tracks.map((track) => ({
      against: this.#source.nameOf(track),
      unit: "percent",
      perItem: costOrGuess(track),
      replay,
      source: costOf(track) === null ? "guessed" : "measured",
      budget: 100 - keep,
      headroom: roomOf(track, this.#job) / safety,
      // The estimate tightens only by spending, and a subscription's unused room is lost at the reset.
      itemsAnyway: Infinity,
      neverResets: false,
    }));
  }

  /** Waits until one more attempt fits under every ceiling, reading the gauges again if need be. */
  async clearance(
    signal: AbortSignal,
    { toMeasure = false, onWait }: Asking = {},
  ): Promise<Deferral | null> {
    const source = this.#source;
    const wait = async (ms: number): Promise<void> => {
      onWait?.("Waiting for the gauges to show what has been spent.");
      await source.sleep(ms, signal);
      onWait?.(null);
    };
    // A provider may show no gauge until something has been spent.
    const looksForGauge = this.#tracks.length === 0 && this.#endedAt.length >= this.#nextLook;
    if (looksForGauge) this.#nextLook *= 2;
    await source.refresh(looksForGauge ? 0 : source.polling.busyEvery);

    for (let readings = 0; !signal.aborted;) {
      this.#absorbScan();
      const steps = this.#tracks.map((track) => ({ track, step: this.#stepOn(track, toMeasure) }));
      const full = maxBy(
        steps.filter(({ step }) => step === "full"),
        ({ track }) => track.resetsAt ?? 0,
      );
      if (full) return this.#deferralOn(full.track);
      if (source.read().mayBill) {
        const reason = `${this.account.id} no longer shows what is left of its plan, and has paid overage on. --allow-overage allows that.`;
        return { reason, until: source.now() + LOOK_AGAIN_AFTER };
      }
      if (this.#isRead() && steps.every(({ step }) => step === "go")) return null;

      if (this.#endedAt.length < this.#started) {
        await once(this.#events, "ended", { signal }).catch(() => {});
        continue;
      }
      const isBehind = steps.some(({ step }) => step === "catch-up");
      const untilCaughtUp = isBehind ? (this.#endedAt.at(-1) ?? 0) + MOST_LAG - source.now() : 0;
      if (untilCaughtUp > 0) {
        await wait(untilCaughtUp);
        readings = 0;
      }
      const { failure } = source.read();
      if (readings === 2 || (failure && (readings > 0 || !this.#isRead()))) {
        const reason = `${this.account.id} has no fresh reading to plan on. ${failure?.message ?? ""}`;
        return { reason: reason.trim(), until: source.now() + LOOK_AGAIN_AFTER };
      }
      // A CLI may answer from its cache for a minute.
      if (readings++ > 0) await wait(source.polling.urgentEvery);
      await source.refresh(0);
    }
    return null;
  }

  /** Counts an attempt as it starts. Call the result when it ends, with the gauges in its reply. */
  start(): (gauges?: readonly Gauge[]) => void {
    const startedAt = this.#source.now();
    const endedBefore = this.#endedAt.length;
    this.#started += 1;
    this.#save(this.#tracks.map((track) => ({ ...track, unseen: track.unseen + 1 })));

    return (gauges = []) => {
      this.#endedAt.push(this.#source.now());
      this.#save(this.#updated(gauges, startedAt, endedBefore));
      this.#events.emit("ended");
    };
  }

  #stepOn(track: GaugeTrack, toMeasure: boolean): Step {
    const hasReset = this.#source.now() >= (track.resetsAt ?? Infinity);
    const needsMeasure = toMeasure && track.unseen > 0 && costOf(track) === null;
    const step = hasReset || needsMeasure ? "read" : nextOnGauge(track, this.#job);
    const lagging = this.#endedBy(track.readAt) - this.#endedBy(track.readAt - MOST_LAG);
    return step === "go" && !fitsDespiteLag(track, lagging, this.#job) ? "catch-up" : step;
  }

  #endedBy(instant: number): number {
    return this.#endedAt.findLastIndex((at) => at <= instant) + 1;
  }

  /** A plan without limits has a reading with no gauges, which is not the same as no reading. */
  #isRead(): boolean {
    if (this.#tracks.length > 0) return true;
    const { reading, failure } = this.#source.read();
    return (
      !failure &&
      reading !== null &&
      reading.gauges.every(({ resetsAt }) => this.#source.now() < (resetsAt ?? Infinity))
    );
  }

  #absorbScan(): void {
    const { gauges, ...state } = this.#source.read();
    const readAt = state.reading?.readAt ?? 0;
    const endedBefore = this.#endedBy(readAt);
    const isGone = (track: GaugeTrack): boolean =>
      readAt > (track.resetsAt ?? Infinity) &&
      !state.reading?.gauges.some((gauge) => isSameGauge(gauge, track));
    const unknown = gauges.filter(
      (gauge) => !this.#tracks.some((track) => isSameGauge(track, gauge)),
    );

    this.#tracks = [
      ...this.#updated(gauges, readAt, endedBefore).filter((track) => !isGone(track)),
      ...unknown.map((gauge) => this.#firstTrack(gauge, readAt)),
    ];
  }

  #updated(gauges: readonly Gauge[], readAt: number, endedBefore: number): GaugeTrack[] {
    return this.#tracks.map((track) => {
      const gauge = gauges.find((other) => isSameGauge(track, other));
      return gauge ? withReading(track, gauge, readAt, this.#started - endedBefore) : track;
    });
  }

  /** Takes up what this job learnt before, and what any job has spent since the reading. */
  #firstTrack(scanned: Gauge, scannedAt: number): GaugeTrack {
    const records = this.#source.records();
    const trackIn = (record: TrackRecord | undefined): GaugeTrack | undefined =>
      record?.tracks.find((track) => isSameGauge(track, scanned));
    const latest = maxBy(
      records.filter((record) => record.savedAt > scannedAt && trackIn(record)),
      ({ savedAt }) => savedAt,
    );
    const newer = trackIn(latest);
    const isNewer = latest && newer && !hasTurned({ ...newer, usedPercent: 0 }, scanned);

    const gauge = isNewer
      ? { ...scanned, usedPercent: Math.max(scanned.usedPercent, newer.usedPercent) }
      : scanned;
    const readAt = isNewer ? latest.savedAt : scannedAt;
    const own = trackIn(
      records.find(({ job, model }) => job === this.#job.job && model === this.#source.model),
    );
    const track = own ? resumeTrack(own, gauge, readAt) : startTrack(gauge, readAt);
    return { ...track, owed: isNewer ? stillToShow(newer) : 0 };
  }

  #save(tracks: GaugeTrack[]): void {
    this.#tracks = tracks;
    this.#source.save({
      job: this.#job.job,
      model: this.#source.model,
      savedAt: this.#source.now(),
      tracks,
    });
  }

  #deferralOn(track: GaugeTrack): Deferral {
    if (!fitsInAWindow(track, this.#job)) {
      const cost = formatAmount(costOrGuess(track), "percent");
      return {
        reason: `An item takes up to ${cost} of ${this.#source.nameOf(track)}, which is too much for any window. Keep less, or use a lighter model.`,
        until: null,
      };
    }
    return {
      reason: `The job has no more room on ${this.#source.nameOf(track)}, which is at ${Math.floor(track.usedPercent)}%.`,
      until:
        track.resetsAt === null
          ? this.#source.now() + LOOK_AGAIN_AFTER
          : track.resetsAt + AFTER_RESET,
    };
  }
}
