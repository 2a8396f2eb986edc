import { expect, onTestFinished, test, vi } from "vitest";
import { dueBatches, findBatch, saveBatch, updateBatch } from "#main/batch/batches.ts";
import { launchControls } from "#main/policy/controls.ts";
import { storeOverride, storePause } from "#main/policy/stored-controls.ts";
import { ScanRecords } from "#main/quota/scanner/scan-records.ts";
import { aStore } from "#main/store/fixtures.ts";
import { DAY, HOUR, MINUTE, toIso } from "#shared/time.ts";

const NOW = Date.UTC(2027, 0, 4, 12);

function aStoreAt(now) {
  vi.setSystemTime(now);
  onTestFinished(() => void vi.useRealTimers());
  return aStore();
}

test.each([
  { ahead: 365 * DAY, ends: NOW + HOUR },
  { ahead: 2 * HOUR, ends: NOW + HOUR },
  { ahead: MINUTE, ends: NOW + HOUR + MINUTE },
  { ahead: -10 * MINUTE, ends: NOW + 50 * MINUTE },
])(
  "an hour's pause and override, set $ahead ms ahead, end within the hour and for good",
  ({ ahead, ends }) => {
    const store = aStoreAt(NOW + ahead);
    storePause(store, HOUR);
    storeOverride(store, { provider: "codex", until: Date.now() + HOUR }, HOUR);

    for (const now of [NOW, ends - 1]) {
      vi.setSystemTime(now);
      expect(launchControls(store)).toMatchObject({
        pausedUntil: toIso(ends),
        override: { until: toIso(ends) },
      });
    }
    for (const now of [ends, Math.max(ends, NOW + ahead + MINUTE)]) {
      vi.setSystemTime(now);
      expect(launchControls(store)).toEqual({ pausedUntil: null, override: null });
    }
  },
);

test("an override until a reset keeps it, since that is the provider's time", () => {
  const store = aStoreAt(NOW + 2 * HOUR);
  storeOverride(store, { provider: "codex", until: Date.now() + HOUR }, HOUR);
  storeOverride(store, { provider: "codex", until: NOW + 5 * HOUR });

  vi.setSystemTime(NOW);
  expect(launchControls(store).override.until).toBe(toIso(NOW + 5 * HOUR));
});

test.each([
  { ahead: 365 * DAY, isDue: true },
  { ahead: 0, isDue: false },
])("a batch that was deferred $ahead ms ahead is planned again: $isDue", ({ ahead, isDue }) => {
  const { db } = aStoreAt(NOW + ahead);
  const times = { resumeAt: Date.now() + DAY, waitingSince: Date.now() };
  saveBatch(db, { spec: { job: "a" }, state: "deferred", tokens: 0, ...times });

  vi.setSystemTime(NOW);
  expect(dueBatches(db)).toHaveLength(Number(isDue));
  updateBatch(db, "a", () => ({ plan: null }));
  expect(dueBatches(db)).toHaveLength(Number(isDue));
  expect(findBatch(db, "a").waitingSince).toBe(NOW);
});

test("a limit that was hit while the clock was ahead hides no later one", () => {
  const records = new ScanRecords(aStoreAt(NOW + DAY).db);
  const hit = (at) => records.noteLimit("a", { at, window: "session", resetsAt: at + HOUR });
  hit(NOW + DAY);

  vi.setSystemTime(NOW);
  hit(NOW);
  hit(NOW + DAY);
  expect(records.get("a").limit.at).toBe(NOW);
});
