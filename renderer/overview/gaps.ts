import { useState } from "react";
import type { RuleListing } from "#shared/operations/rules.ts";
import type { Obstacle, ShimsStatus } from "#shared/operations/setup.ts";
import type { AccountUsage } from "#shared/operations/usage.ts";
import { isWorthReporting } from "#shared/quota/bug-report.ts";
import { listed } from "#shared/quota/words.ts";
import { formatInstant } from "#shared/time.ts";
import { showOverlay, showPage } from "../app/navigation.ts";
import { act } from "../data/act.ts";
import { useQuery } from "../data/use-query.ts";
import { storedPartOf } from "../rules/rule-row.tsx";
import { startSignIn } from "../settings/accounts/signing-in.ts";
import { useObstacles } from "../settings/shims-setting.tsx";
import { bugReportAction } from "../usage/bug-report.tsx";

/** Something that would stop a rule from acting, with what mends it. */
export interface Gap {
  title: string;
  detail: string;
  tone: "amber" | "red";
  fix?: { label: string; run: () => unknown };
}

/** The worst first. Undefined until all is known, so that "covered" is never said too early. */
export function useGaps(): Gap[] | undefined {
  const listing = useQuery("quota_rules_list", {}).data;
  const accounts = useQuery("usage_overview", {}).data?.accounts;
  const controls = useQuery("launch_controls", {}).data;
  const shims = useQuery("shims_status", {}).data;
  const [isInstalling, setInstalling] = useState(false);
  const hasShims = Boolean(shims?.commands.length);
  const obstacles = useObstacles(hasShims && !isInstalling);
  if (!listing || !accounts || !controls || !shims || (hasShims && !obstacles)) return undefined;

  async function installShims(): Promise<void> {
    setInstalling(true);
    await act("shims_install", { editShellFile: true });
    setInstalling(false);
  }

  const rules = listing.rules.filter(({ enabled }) => enabled);
  const watched = accounts.filter(({ id, provider }) =>
    rules.some(
      ({ condition }) => condition.provider === provider && (condition.accountId ?? id) === id,
    ),
  );
  const gaps = [
    ...(controls.pausedUntil ? [pauseGap(controls.pausedUntil)] : []),
    ...(rules.length === 0 ? [NO_RULES] : []),
    ...shimGaps(shims, obstacles ?? [], installShims),
    ...watched.flatMap(accountGaps),
    ...rules.flatMap(ruleGaps),
  ];
  return gaps.toSorted((a, b) => Number(b.tone === "red") - Number(a.tone === "red"));
}

const NO_RULES: Gap = {
  title: "No rule is in force",
  detail: "When a quota runs out, your agents stop.",
  tone: "amber",
  fix: { label: "Add a rule", run: () => showOverlay({ kind: "rules" }) },
};

function pauseGap(until: string): Gap {
  return {
    title: "Rules are paused",
    detail: `None acts until ${formatInstant(Date.parse(until))}.`,
    tone: "amber",
    fix: { label: "Resume rules", run: () => act("quota_rules_pause", { minutes: null }) },
  };
}

function shimGaps(
  { commands, shellFiles, editsUserPath }: ShimsStatus,
  obstacles: Obstacle[],
  install: () => unknown,
): Gap[] {
  if (commands.length === 0) {
    const names = shellFiles.map((file) => file.split(/[\\/]/).at(-1) ?? file);
    const edit = shellFiles.length > 0 ? ` This adds one line to ${listed(names)}.` : "";
    const detail = `A command that you type starts without them.${editsUserPath ? " This adds one folder to your PATH." : edit}`;
    return [
      {
        title: "Rules do not reach your terminal",
        detail,
        tone: "amber",
        fix: { label: "Apply them", run: install },
      },
    ];
  }
  return obstacles.map(({ kind, message }): Gap => ({
    title: "Your commands may miss the rules",
    detail: message.replaceAll("`", ""),
    tone: "amber",
    fix:
      kind === "start-up-file"
        ? { label: "Fix it", run: install }
        : { label: "Show how", run: () => showPage("settings", "terminal") },
  }));
}

function accountGaps(account: AccountUsage): Gap[] {
  const { id, providerName, label, status, failure } = account;
  const name = `${providerName} (${label})`;
  if (status === "signed-out") {
    const fix = { label: "Sign in", run: () => startSignIn(account) };
    return [
      { title: `${name} is signed out`, detail: "Its rules get no new reading.", tone: "red", fix },
    ];
  }
  if (!failure) return [];
  const fix = isWorthReporting(failure)
    ? bugReportAction(id)
    : { label: "Read again", run: () => act("usage_refresh", { accountId: id }) };
  return [{ title: `${name} cannot be read`, detail: failure.message, tone: "amber", fix }];
}

function ruleGaps(rule: RuleListing): Gap[] {
  const { title, status, warnings } = rule;
  const fix = {
    label: "Edit rule",
    run: () => showOverlay({ kind: "rules", edit: storedPartOf(rule) }),
  };
  const reason = status.reason?.replaceAll("`", "") ?? "";
  if (status.state === "stuck")
    return [{ title: `"${title}" cannot act`, detail: reason, tone: "red", fix }];
  if (status.state === "partial")
    return [{ title: `"${title}" acts only in part`, detail: reason, tone: "amber", fix }];
  const detail = warnings.map(({ message }) => message).join(" ");
  return detail ? [{ title: `"${title}" may not act`, detail, tone: "amber", fix }] : [];
}
