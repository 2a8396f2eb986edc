import { Cron } from "croner";
import cronstrue from "cronstrue";
import type { Schedule } from "#shared/agents/definitions.ts";
import { localTimeZone } from "#shared/agents/vocabulary.ts";
import { messageOf } from "#shared/operations/errors.ts";
import { isTimeZone } from "#shared/time.ts";

type Times = Pick<Schedule, "cron" | "timeZone">;

/** A time that a clock change skips runs right after it. A time that it repeats runs once. */
export function timesAfter({ cron, timeZone }: Times, after: number, count: number): number[] {
  return new Cron(cron, { timezone: timeZone, mode: "5-part" })
    .nextRuns(count, new Date(after))
    .map((time) => time.getTime());
}

/** "At 09:00, Monday through Friday", with its zone when that is not this machine's. */
export function scheduleWords({ cron, timeZone }: Times): string {
  const words = cronstrue.toString(cron.replaceAll("\t", " "), { use24HourTimeFormat: true });
  const daily = /^At [^,]*\d\d:\d\d$/.test(words) ? `${words}, every day` : words;
  return timeZone === localTimeZone() ? daily : `${daily} (${timeZone})`;
}

export function scheduleProblem(times: Times, now: number): string | null {
  const { cron, timeZone } = times;
  if (!/^(@\w+|\S+(\s+\S+){4})$/.test(cron) || cron.includes(":"))
    return 'Give five fields (minute, hour, day, month, weekday), as in "0 9 * * 1-5"';
  if (!isTimeZone(timeZone)) return `"${timeZone}" is not a time zone such as Europe/Berlin`;

  try {
    if (timesAfter(times, now, 1).length === 0) return "That date never comes";
    scheduleWords(times);
    return null;
  } catch (error) {
    return messageOf(error).replace(/^(CronPattern|Error): /, "");
  }
}
