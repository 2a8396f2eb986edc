export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Whether only a clock that was ahead, and has since been set back, could have recorded this. */
export function isAhead(recordedAt: number, now: number): boolean {
  return recordedAt > now + MINUTE;
}

/** Instants are epoch milliseconds inside the program, and ISO text at its doors. */
export function toIso(instant: number): string;
export function toIso(instant: number | null): string | null;
export function toIso(instant: number | null): string | null {
  return instant === null ? null : new Date(instant).toISOString();
}

/** "40 s", "12 min", "1 h 20", "3 d 4 h". */
export function formatDuration(ms: number): string {
  if (ms < MINUTE) return `${Math.max(0, Math.floor(ms / SECOND))} s`;

  const minutes = Math.round(ms / MINUTE);
  const hours = Math.floor(minutes / 60);
  const days = Math.floor(hours / 24);
  if (days > 0) return hours % 24 === 0 ? `${days} d` : `${days} d ${hours % 24} h`;
  if (hours === 0) return `${minutes} min`;
  return minutes % 60 === 0 ? `${hours} h` : `${hours} h ${String(minutes % 60).padStart(2, "0")}`;
}

/** "Thu 31 Dec 16:00", in the user's time zone. */
export function formatInstant(instant: number | string): string {
  const at = new Date(instant).getTime();
  return `${formatDay(at)} ${formatClock(at)}`;
}

/** "Thu 31 Dec". */
export function formatDay(instant: number): string {
  const date = new Date(instant);
  const [weekday, month] = date.toDateString().split(" ");
  return `${weekday} ${date.getDate()} ${month}`;
}

/** "16:00". */
export function formatClock(instant: number): string {
  return new Date(instant).toTimeString().slice(0, 5);
}

export function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en-US", { timeZone }));
  } catch {
    return false;
  }
}
