import type { Command } from "commander";
import type { ActivityEntry } from "#shared/operations/activity.ts";
import { formatInstant } from "#shared/time.ts";
import { examples, type JsonOption, jsonOption, wholeNumber } from "../options.ts";
import { columns, print } from "../print.ts";
import { paint, type Tone } from "../say.ts";
import { traceLines } from "../trace-view.ts";
import { callOnce } from "../with-core.ts";

interface ActivityOptions extends JsonOption {
  limit: number;
  provider?: string;
  why?: boolean;
}

const TONES: Record<ActivityEntry["outcome"], Tone> = {
  unchanged: "dim",
  done: "dim",
  changed: "amber",
  blocked: "red",
  failed: "red",
};

export function addActivity(program: Command): void {
  program
    .command("activity")
    .description("show what was decided and why, newest first")
    .option("--limit <n>", "how many entries", wholeNumber, 50)
    .option("--provider <id>", "only this provider's")
    .option("--why", "show each rule's verdict")
    .addOption(jsonOption())
    .addHelpText("after", examples("spillway activity --limit 5 --why"))
    .action(async (options: ActivityOptions) => {
      print(
        options,
        await callOnce("activity_list", {
          limit: options.limit,
          provider: options.provider,
          withTraces: Boolean(options.why ?? options.json),
        }),
        ({ entries }) => {
          if (entries.length === 0) return "Nothing has happened yet.";
          const rows = columns(
            entries.map(({ at, kind, outcome, origin, summary }) => [
              paint("dim", formatInstant(at)),
              paint(TONES[outcome], kind === "launch" ? outcome : kind),
              origin ?? "",
              summary,
            ]),
          );
          return rows.flatMap((row, index) => [
            row,
            ...(options.why ? traceLines(entries[index]?.trace ?? []) : []),
          ]);
        },
      );
    });
}
