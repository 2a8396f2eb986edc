import type { Provider } from "#main/providers/provider.ts";
import { isInstalled } from "#main/quota/accounts/accounts.ts";
import type { Store } from "#main/store/store.ts";
import type { Check } from "#shared/operations/setup.ts";
import { adviceFor } from "#shared/shim-words.ts";
import { checkShims } from "./reach.ts";
import { secondNamesWithoutShim } from "./second-names.ts";
import { shimsCallAnotherCopy } from "./shims.ts";
import { windowsLimits } from "./windows/reach.ts";

export async function shimChecks(store: Store, providers: readonly Provider[]): Promise<Check[]> {
  const report = await checkShims(store);
  const { commands, obstacles } = report;
  const check = (level: Check["level"], message: string): Check => ({
    level,
    subject: "Shims",
    message,
  });
  const install = "Run: spillway shims install";
  if (commands.length === 0) {
    const none = "None, so rules do not reach plain commands in your terminal.";
    return [check("warning", `${none} ${install} --edit-shell`)];
  }

  const checks = obstacles.map((obstacle) =>
    check(obstacle.kind === "no-answer" ? "warning" : "problem", adviceFor(obstacle)),
  );
  const missing = providers.find((it) => !commands.includes(it.command) && isInstalled(store, it));
  const name = missing?.command ?? secondNamesWithoutShim(store, report.directory)[0];
  if (name) checks.push(check("warning", `\`${name}\` has none. ${install}`));
  if (shimsCallAnotherCopy(store))
    checks.push(check("warning", `They call another copy of Spillway. ${install}`));
  if (checks.length === 0)
    checks.push(
      check("ok", `They work: in a new terminal, the rules apply to ${commands.join(", ")}.`),
    );
  const limits = report.editsUserPath ? windowsLimits(report) : [];
  return [...checks, ...limits.map(({ level, message }) => check(level, message))];
}
