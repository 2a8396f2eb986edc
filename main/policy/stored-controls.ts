import { StoreError } from "#main/store/database.ts";
import type { Setting } from "#main/store/settings.ts";
import type { Store } from "#main/store/store.ts";
import type { Facts, Override } from "#shared/rules/decision.ts";
import { DAY, isAhead } from "#shared/time.ts";
import { type Defaults, withDefaults } from "#shared/with-defaults.ts";

type Controls = Pick<Facts, "override" | "pausedUntil">;

const OVERRIDE_DEFAULTS: Defaults<Override, "provider"> = {
  accountId: null,
  model: null,
  effort: null,
  everyProvider: false,
  until: null,
};

export const LAUNCH_OVERRIDE: Setting<Override | null> = {
  key: "launchOverride",
  initial: null,
  upgrade: (stored) => withDefaults(stored, OVERRIDE_DEFAULTS),
};
const PAUSED_UNTIL: Setting<number | null> = { key: "rulesPausedUntil", initial: null };

/**
 * How long each was asked to last. Null for an override whose end is not a length of time. Format 1
 * stored none, and allowed a pause of 30 days.
 */
const LENGTHS: Setting<{ pause: number; override: number | null }> = {
  key: "controlLengths",
  initial: { pause: 30 * DAY, override: null },
};

/** Null resumes the rules. */
export function storePause({ db, settings }: Store, length: number | null): void {
  db.transaction(() => {
    settings.set(PAUSED_UNTIL, length && Date.now() + length);
    if (length) settings.update(LENGTHS, (lengths) => ({ ...lengths, pause: length }));
  });
}

export function storeOverride(
  { db, settings }: Store,
  override: Override | null,
  length: number | null = null,
): void {
  db.transaction(() => {
    settings.set(LAUNCH_OVERRIDE, override);
    settings.update(LENGTHS, (lengths) => ({ ...lengths, override: length }));
  });
}

/** One that was set while the clock was ahead starts anew, and lasts as long as was asked. */
export function storedControls({ db, settings }: Store, now: number): Controls {
  const read = (): Controls => ({
    override: settings.get(LAUNCH_OVERRIDE),
    pausedUntil: settings.get(PAUSED_UNTIL),
  });
  const stored = read();
  if (!stored.override && !stored.pausedUntil) return stored;

  const corrected = withinLengths(stored, settings.get(LENGTHS), now);
  if (
    corrected.pausedUntil === stored.pausedUntil &&
    corrected.override?.until === stored.override?.until
  )
    return stored;

  try {
    // Stored, or it would start anew at every look, and never end.
    db.transaction(() => {
      const { override, pausedUntil } = withinLengths(read(), settings.get(LENGTHS), now);
      settings.set(LAUNCH_OVERRIDE, override);
      settings.set(PAUSED_UNTIL, pausedUntil);
    });
  } catch (error) {
    // The rules still hold while the store can only be read.
    if (!(error instanceof StoreError)) throw error;
  }
  return corrected;
}

function withinLengths(
  { override, pausedUntil }: Controls,
  lengths: typeof LENGTHS.initial,
  now: number,
): Controls {
  const within = (until: number | null, length: number | null): number | null =>
    until !== null && length !== null && isAhead(until - length, now) ? now + length : until;
  return {
    override: override && { ...override, until: within(override.until, lengths.override) },
    pausedUntil: within(pausedUntil, lengths.pause),
  };
}
