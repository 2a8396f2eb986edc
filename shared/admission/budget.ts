import { z } from "zod";
import { DAY, HOUR, isTimeZone, MINUTE } from "../time.ts";

const CALENDAR_WINDOWS = ["daily", "weekly", "monthly"] as const;

const TimeZone = z.string().refine(isTimeZone, "is not a time zone, such as Europe/Paris or UTC");

export const BudgetWindow = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.enum(CALENDAR_WINDOWS), timeZone: TimeZone }),
  z.strictObject({
    kind: z.literal("rolling"),
    hours: z
      .number()
      .positive()
      .max(366 * 24),
  }),
  z.strictObject({ kind: z.literal("never") }),
]);
export type BudgetWindow = z.output<typeof BudgetWindow>;

export const BUDGET_UNITS = ["tokens", "requests"] as const;
export type BudgetUnit = (typeof BUDGET_UNITS)[number];

/** A limit that is null does not apply. */
export interface Budget {
  name: string;
  window: BudgetWindow;
  tokens: number | null;
  requests: number | null;
  tokensPerMinute: number | null;
  requestsPerMinute: number | null;
}

export const NO_LIMITS: Omit<Budget, "name" | "window"> = {
  tokens: null,
  requests: null,
  tokensPerMinute: null,
  requestsPerMinute: null,
};

/** The units of which a window allows only so many. */
export function unitsOf(budget: Budget): BudgetUnit[] {
  return BUDGET_UNITS.filter((unit) => budget[unit] !== null);
}

export interface Period {
  /** Entries from this instant on count against the budget. */
  start: number;
  /** Null for a window that rolls, or never turns. */
  end: number | null;
}

type CalendarWindow = Extract<BudgetWindow, { timeZone: string }>;

/** Every time zone's offset is a multiple of this. */
const STEP = 15 * MINUTE;
const LONGER_THAN_A_MONTH = 4096 * STEP;

export function periodAt(window: BudgetWindow, now: number): Period {
  if (window.kind === "never") return { start: 0, end: null };
  if (window.kind === "rolling") {
    return { start: now - Math.round(window.hours * HOUR) + 1, end: null };
  }

  // Searching for the edges, not adding hours, is right even where a clock change skips midnight.
  const numberAt = periodNumbering(window);
  const current = numberAt(now);
  const firstInstantOf = (wanted: number): number => {
    let before = Math.floor(now / STEP) * STEP - LONGER_THAN_A_MONTH;
    for (let leap = LONGER_THAN_A_MONTH; leap >= STEP; leap /= 2) {
      if (numberAt(before + leap) < wanted) before += leap;
    }
    return before + STEP;
  };
  return { start: firstInstantOf(current), end: firstInstantOf(current + 1) };
}

function periodNumbering({ kind, timeZone }: CalendarWindow): (instant: number) => number {
  const calendar = new Intl.DateTimeFormat("en-US", { timeZone });
  return (instant) => {
    const [month = 1, day = 1, year = 1970] = calendar.format(instant).split("/").map(Number);
    if (kind === "monthly") return year * 12 + month;
    const days = Date.UTC(year, month - 1, day) / DAY;
    // Weeks start on Monday, and day 0 was a Thursday.
    return kind === "daily" ? days : Math.floor((days + 3) / 7);
  };
}
