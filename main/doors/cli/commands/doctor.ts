import type { Command } from "commander";
import { EXIT } from "#main/system/exit-codes.ts";
import { toFailure } from "#shared/operations/errors.ts";
import type { Check } from "#shared/operations/setup.ts";
import { howToReport } from "#shared/quota/bug-report.ts";
import { examples, type JsonOption, jsonOption } from "../options.ts";
import { columns, print } from "../print.ts";
import { paint, type Tone } from "../say.ts";
import { callOnce } from "../with-core.ts";

const TONES: Record<Check["level"], Tone> = {
  ok: "green",
  note: "dim",
  warning: "amber",
  problem: "red",
};

export function addDoctor(program: Command): void {
  program
    .command("doctor")
    .description("find what is set up wrongly")
    .addOption(jsonOption())
    .addHelpText("after", examples("spillway doctor"))
    .action(async (options: JsonOption) => {
      const report = await callOnce("doctor", {}).catch((error: unknown) => {
        const { code, message } = toFailure(error);
        if (code !== "unavailable") throw error;
        return { checks: [{ level: "problem", subject: "Store", message } satisfies Check] };
      });
      print(options, report, ({ checks }) =>
        columns(
          checks.map(({ level, subject, message, accountToReport }: Check) => [
            paint(TONES[level], level),
            subject,
            accountToReport ? `${message} ${howToReport(accountToReport)}` : message,
          ]),
        ),
      );
      if (report.checks.some(({ level }) => level === "problem")) process.exitCode = EXIT.failed;
    });
}
